package dev.rekindle.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Clients that keep asking every node random questions, one in ten strictly, and remember the answers. */
public final class Readers implements AutoCloseable {
    private static final int PER_NODE = 2;
    private static final Duration PAUSE = Duration.ofMillis(15);

    private final Map<Endpoint, Queue<Answer>> answers = new HashMap<>();
    private final List<Loop> loops = new ArrayList<>();

    private Readers() {}

    public static Readers start(List<Endpoint> nodes, List<Question> questions, long seed) {
        Readers readers = new Readers();
        SplittableRandom seeds = new SplittableRandom(seed);
        for (Endpoint node : nodes) {
            Queue<Answer> heard = new ConcurrentLinkedQueue<>();
            readers.answers.put(node, heard);
            for (int reader = 0; reader < PER_NODE; reader++) {
                SplittableRandom random = seeds.split();
                readers.loops.add(Loop.start(PAUSE, () -> {
                    Question question = questions.get(random.nextInt(questions.size()));
                    heard.add(node.ask(question.strict(random.nextInt(10) == 0)));
                }));
            }
        }
        return readers;
    }

    public List<Answer> answers() {
        return answers.values().stream().flatMap(Queue::stream).toList();
    }

    /** To requests sent after this moment of {@link System#nanoTime}. */
    public List<Answer> answersSince(long moment, Endpoint node) {
        return Objects.requireNonNull(answers.get(node)).stream()
                .filter(answer -> answer.sentAt() - moment > 0)
                .toList();
    }

    /** Waits for the requests in progress. */
    @Override
    public void close() {
        loops.forEach(Loop::close);
    }
}
