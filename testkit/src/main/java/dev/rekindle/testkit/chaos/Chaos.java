package dev.rekindle.testkit.chaos;

import dev.rekindle.testkit.Agents;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Fleet;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Scratch;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Keeps a fleet under reads, writes and revocations, and strikes it with rounds of faults that overlap. After each round it
 * times the return of hits. A seed fixes the faults and the writes, but not how they interleave.
 */
public final class Chaos implements AutoCloseable {
    private static final Question PROBE = Question.of("select n from probe");
    private static final int FAULTS_PER_ROUND = 3;

    private final Scratch scratch = Scratch.create("chaos");
    private final Fleet fleet;
    private final SplittableRandom random;
    private final Workload workload;
    private final Faults faults;
    private final Consumer<String> log;
    private final long startedAt = System.nanoTime();
    private int probes;

    /**
     * What a run did and found.
     *
     * @param readsUnderFaults those that were answered between a round's start and the return of hits
     * @param recoveries from the undoing of a round's last fault, until every node had a hit that held a later commit
     */
    public record Report(
            Findings findings,
            long readsUnderFaults,
            long writes,
            long revocations,
            int faults,
            List<Duration> recoveries) {}

    /** Once for each fleet, since it creates its tables and users there. */
    public Chaos(Fleet fleet, long seed, Consumer<String> log) {
        this.fleet = fleet;
        this.log = log;
        random = new SplittableRandom(seed);
        workload = new Workload(fleet, random.split());
        faults = new Faults(fleet, workload.judge, seed);
    }

    public int kindsOfFault() {
        return faults.kinds();
    }

    /** Goes on until it has had at least this many of each. The reads are spread over the rounds. */
    public Report run(int faultCount, long reads) throws IOException {
        History history = new History(scratch.path().resolve("history"));
        List<Duration> recoveries = new ArrayList<>();
        int rounds = (faultCount + FAULTS_PER_ROUND - 1) / FAULTS_PER_ROUND;
        long underFaults = 0;
        try (Load load = new Load(fleet.endpoints(), workload, history, random.split())) {
            awaitHits(fleet.endpoints());
            for (int round = 1; round <= rounds; round++) {
                long before = history.answers();
                recoveries.add(play(faults.deal(FAULTS_PER_ROUND)));
                underFaults += history.answers() - before;
                long due = reads * round / rounds;
                load.setGentle(false);
                Patience.until("the round has had its reads", history::answers, count -> count >= due);
                load.setGentle(true);
                note("round %s of %s is over, with %s reads so far".formatted(round, rounds, history.answers()));
            }
        }
        fleet.gather();
        return new Report(
                check(history),
                underFaults,
                workload.writes(),
                workload.revocations(),
                rounds * FAULTS_PER_ROUND,
                recoveries);
    }

    /** Reads from one more node, whose watermark check has been taken out, while the broker is paused. */
    public Findings runWithoutWatermarkCheck() throws IOException {
        Fleet.Member mutant = fleet.addCacheNode(Agents.javaOption(scratch.path(), WatermarkCheckRemover.class));
        History history = new History(scratch.path().resolve("control"));
        Program broker = fleet.broker().program();
        Load load = new Load(List.of(mutant.endpoint()), workload, history, random.split());
        try (load) {
            awaitHits(List.of(mutant.endpoint()));
            workload.usual().stream()
                    .filter(ask -> ask.user() == null)
                    .forEach(ask -> mutant.endpoint().awaitHit(ask.question()));
            broker.pause();
            Unchecked.sleep(Duration.ofSeconds(6));
            broker.resume();
        }
        fleet.remove(mutant);
        return check(history);
    }

    @Override
    public void close() {
        workload.close();
        scratch.close();
    }

    private Duration play(List<Faults.Fault> round) {
        List<CompletableFuture<Void>> playing = new ArrayList<>();
        for (Faults.Fault fault : round) {
            Duration delay = Duration.ofMillis(random.nextInt(2_000));
            // On both sides of the 5 to 6 s after which leases, slots and peers are given up.
            Duration time = Duration.ofMillis(random.nextInt(2_500, 9_000));
            playing.add(CompletableFuture.runAsync(
                    () -> {
                        Unchecked.sleep(delay);
                        note(fault.name());
                        fault.play().accept(time);
                        note("undone: " + fault.name());
                    },
                    task -> new Thread(task, "fault").start()));
        }
        playing.forEach(CompletableFuture::join);
        long undoneAt = System.nanoTime();
        awaitHits(fleet.endpoints());
        Duration recovery = Duration.ofNanos(System.nanoTime() - undoneAt);
        note("hits are back after %s ms".formatted(recovery.toMillis()));
        for (Fleet.Member member : fleet.members()) {
            if (!member.program().isAlive()) {
                throw new AssertionError("A service has died by itself\n"
                        + member.program().log().tail(0));
            }
        }
        return recovery;
    }

    private void awaitHits(List<Endpoint> nodes) {
        probes++;
        fleet.source().execute("update probe set n = " + probes);
        Outcome latest = new Outcome.Rows("[[" + probes + "]]");
        nodes.stream()
                .map(node -> CompletableFuture.runAsync(
                        () -> Patience.until(
                                node.url() + " has hits again",
                                () -> node.ask(PROBE),
                                answer -> answer.isHit() && answer.outcome().equals(latest)),
                        task -> new Thread(task, "probe").start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private Findings check(History history) throws IOException {
        workload.awaitChanges();
        Findings findings = new Findings(workload.judge);
        history.replay(workload.all(), findings::check);
        return findings;
    }

    private void note(String event) {
        log.accept(String.format(Locale.ROOT, "%7.1f s  %s", (System.nanoTime() - startedAt) / 1e9, event));
    }
}
