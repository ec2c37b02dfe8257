package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Judge;
import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Readers;
import dev.rekindle.testkit.Unchecked;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Continuous reads and writes, for a fault to strike.
 *
 * <p>One table is written all the time. Its result may happen to be absent when the fault strikes, and would then
 * prove nothing. So a second table is certain to be cached on every node, and is changed only after the fault.
 */
final class Traffic implements AutoCloseable {
    private static final int ANSWERS_TO_JUDGE = 20;

    private final Cluster cluster;
    private final Counter quiet;
    private final Judge judge;
    private final Loop writer;
    private final Readers readers;
    private final List<CompletableFuture<Answer>> extraAnswers = new ArrayList<>();
    private int quietValue;

    Traffic(Cluster cluster) {
        this.cluster = cluster;
        Counter busy = Counter.create(cluster.postgres(), "busy");
        quiet = Counter.create(cluster.postgres(), "quiet");
        judge = new Judge(cluster.postgres(), Cluster.BOUND, List.of(busy.question(), quiet.question()));
        cluster.endpoints().forEach(node -> quiet.awaitHitOf(0, node));
        writer = Loop.start(Duration.ofMillis(100), () -> judge.commit(busy.increment()));
        readers = Readers.start(cluster.endpoints(), judge.questions(), 0);
    }

    void restartPostgres() {
        judge.restartPostgres();
    }

    /** Changes the cached table, and returns once its old result is too old to serve. */
    void outdateCachedResult() {
        changeQuietTable();
        Unchecked.sleep(Cluster.BOUND);
    }

    /** Waits for answers to requests sent from now on. */
    List<Answer> nextAnswers(List<Endpoint> nodes) {
        long now = System.nanoTime();
        List<Answer> answers = new ArrayList<>();
        for (Endpoint node : nodes) {
            answers.addAll(Patience.until(
                    node.url() + " goes on answering",
                    () -> readers.answersSince(now, node),
                    heard -> heard.size() >= ANSWERS_TO_JUDGE));
        }
        return answers;
    }

    /** For a paused node, whose own readers are stuck in requests from before the change. */
    void askWithoutWaiting(Endpoint node) {
        extraAnswers.add(
                CompletableFuture.supplyAsync(() -> node.ask(quiet.question()), task -> new Thread(task).start()));
    }

    /** Ends the traffic once every node has a hit that holds a new commit, and judges every answer since the start. */
    void assertRecoveryWithoutStaleAnswers() {
        changeQuietTable();
        cluster.endpoints().forEach(node -> quiet.awaitHitOf(quietValue, node));
        readers.close();
        assertThat(judge.violations(answers())).isEmpty();
    }

    List<Answer> failures() {
        return answers().stream()
                .filter(answer -> answer.outcome() instanceof Outcome.Failure)
                .toList();
    }

    @Override
    public void close() {
        try (judge;
                writer;
                readers) {
            cluster.heal();
        }
    }

    private void changeQuietTable() {
        judge.commit(quiet.increment());
        quietValue++;
    }

    private List<Answer> answers() {
        List<Answer> answers = new ArrayList<>(readers.answers());
        extraAnswers.forEach(answer -> answers.add(answer.join()));
        return answers;
    }
}
