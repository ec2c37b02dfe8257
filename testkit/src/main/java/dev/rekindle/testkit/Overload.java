package dev.rekindle.testkit;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Finds how many misses a node can serve, and then offers it three times as many, whether or not it answers. Half of them
 * keep the source waiting without taking this machine's cores, and the others fill the cache with large results.
 *
 * @param capacity answers a second, with every connection of the pool busy
 * @param offered requests a second
 * @param served answers a second, under that load
 * @param shed refused with 429 or 503
 * @param wrong whatever else was not the right rows
 * @param hitShare of the reads of a cached result that were made meanwhile
 * @param sourceQueries the most that the source was seen to be running at once
 * @param heap the most bytes that were seen in use
 */
public record Overload(
        double capacity,
        double offered,
        double served,
        long shed,
        List<Outcome> wrong,
        double hitShare,
        long sourceQueries,
        double heap) {
    /** The default. */
    public static final int POOL = 20;

    private static final int PADDING = 50_000;
    private static final AtomicInteger ASKED = new AtomicInteger();
    private static final Outcome RIGHT = new Outcome.Rows("[[\"" + "x".repeat(PADDING) + "\"]]");

    public static Overload of(Endpoint node, Postgres source, Duration calibration, Duration length) {
        double capacity = capacity(node, calibration);
        Question cached = Question.of("select 1");
        node.awaitHit(cached);
        Queue<Answer> answers = new ConcurrentLinkedQueue<>();
        Queue<Answer> bystanders = new ConcurrentLinkedQueue<>();
        LongAccumulator running = new LongAccumulator(Math::max, 0);
        LongAccumulator heap = new LongAccumulator(Math::max, 0);
        Loop watching = Loop.start(Duration.ofMillis(200), () -> {
            bystanders.add(node.ask(cached));
            running.accumulate(
                    source.number(
                            "select count(*) from pg_stat_activity where application_name = 'rekindle' and state <> 'idle' and query like '%repeat(%'"));
            heap.accumulate((long) node.metric("jvm_memory_used_bytes\\{area=\"heap\""));
        });
        ExecutorService callers = Executors.newCachedThreadPool();
        long start = System.nanoTime();
        long requests = Math.round(3 * capacity * length.toMillis() / 1e3);
        for (long sent = 0; sent < requests; sent++) {
            LockSupport.parkNanos(start + length.toNanos() * sent / requests - System.nanoTime());
            callers.execute(() -> answers.add(miss(node)));
        }
        long end = System.nanoTime();
        callers.shutdown();
        Patience.until("every caller has its answer", callers::isTerminated);
        watching.close();
        double seconds = (end - start) / 1e9;
        return new Overload(
                capacity,
                requests / seconds,
                answers.stream()
                                .filter(answer -> isRight(answer) && answer.receivedAt() - end < 0)
                                .count()
                        / seconds,
                answers.stream().filter(Overload::isShed).count(),
                answers.stream()
                        .filter(answer -> !isRight(answer) && !isShed(answer))
                        .map(Answer::outcome)
                        .toList(),
                (double) bystanders.stream().filter(Answer::isHit).count() / bystanders.size(),
                running.get(),
                (double) heap.get());
    }

    /** The first half of the time warms up. */
    private static double capacity(Endpoint node, Duration time) {
        LongAdder answered = new LongAdder();
        AtomicBoolean over = new AtomicBoolean();
        List<Loop> callers = Stream.generate(() -> Loop.start(Duration.ofMillis(1), () -> {
                    if (!over.get() && isRight(miss(node))) {
                        answered.increment();
                    }
                }))
                .limit(2 * POOL)
                .toList();
        Unchecked.sleep(time.dividedBy(2));
        answered.reset();
        long start = System.nanoTime();
        Unchecked.sleep(time.dividedBy(2));
        double rate = answered.sum() * 1e9 / (System.nanoTime() - start);
        over.set(true);
        callers.forEach(Loop::close);
        return rate;
    }

    /** Right rows are kept only once. */
    private static Answer miss(Endpoint node) {
        int number = ASKED.incrementAndGet();
        Answer answer = node.ask(Question.of("select repeat('x', %s) %s where %s > 0"
                .formatted(PADDING, number % 2 == 0 ? "from pg_sleep(0.5)" : "", number)));
        return isRight(answer)
                ? new Answer(answer.question(), RIGHT, "", Optional.empty(), answer.sentAt(), answer.receivedAt())
                : answer;
    }

    private static boolean isRight(Answer answer) {
        return answer.outcome().equals(RIGHT);
    }

    private static boolean isShed(Answer answer) {
        return answer.outcome() instanceof Outcome.Failure failure
                ? failure.detail().startsWith("503 ")
                : answer.outcome().equals(new Outcome.Refusal("53400"));
    }
}
