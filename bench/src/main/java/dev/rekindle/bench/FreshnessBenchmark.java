package dev.rekindle.bench;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Standalone;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * From a commit to the first answer that holds it, as a client of standalone sees it, while another table takes 200
 * commits a second. Each round starts from a hit, so there is always a result to invalidate.
 */
final class FreshnessBenchmark implements Benchmark {
    private static final int COMMITS_PER_SECOND = 200;
    private static final Question WATCHED = Question.of("SELECT n FROM watched");
    private static final long POLL_NANOS = 500_000;
    private static final long MAX_PAUSE_NANOS = 40_000_000;

    private long value;

    /** Each by {@link System#nanoTime}. */
    private record Round(long committedAt, long streamedAt, Answer firstFresh) {}

    @Override
    public List<Figure> run(boolean quick) throws Exception {
        try (Postgres postgres = Postgres.start("fsync = on")) {
            postgres.execute("CREATE TABLE watched AS SELECT 0 AS n; CREATE TABLE orders (id serial, amount numeric)");
            try (Standalone rekindle = Standalone.startAsShipped(postgres.url());
                    BareStream baseline = new BareStream(postgres, "public.watched");
                    Connection writer = postgres.begin();
                    Commits load =
                            new Commits(postgres, "INSERT INTO orders (amount) VALUES (9.99)", COMMITS_PER_SECOND)) {
                Endpoint client = rekindle.endpoint();
                rounds(Duration.ofSeconds(quick ? 20 : 30), client, writer, baseline);
                long before = load.count();
                long start = System.nanoTime();
                List<Round> rounds = rounds(Duration.ofSeconds(quick ? 30 : 90), client, writer, baseline);
                double rate = (load.count() - before + rounds.size()) * 1e9 / (System.nanoTime() - start);
                return figures(rounds, rate);
            }
        }
    }

    private List<Round> rounds(Duration length, Endpoint client, Connection writer, BareStream baseline)
            throws Exception {
        List<Round> rounds = new ArrayList<>();
        for (long start = System.nanoTime(); System.nanoTime() - start < length.toNanos(); ) {
            client.awaitHit(WATCHED);
            // So that commits do not fall into step with heartbeats.
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(MAX_PAUSE_NANOS));
            long committedAt = commit(writer);
            Answer firstFresh = firstFreshAnswer(client, committedAt);
            rounds.add(new Round(committedAt, baseline.nextArrival(), firstFresh));
        }
        return rounds;
    }

    /** Returns when COMMIT was sent: the stream can have the commit before the writer has its reply. */
    private long commit(Connection writer) throws SQLException {
        Sql.execute(writer, "UPDATE watched SET n = " + ++value);
        long sentAt = System.nanoTime();
        writer.commit();
        return sentAt;
    }

    private Answer firstFreshAnswer(Endpoint client, long committedAt) {
        Outcome fresh = new Outcome.Rows("[[" + value + "]]");
        while (true) {
            Answer answer = client.ask(WATCHED);
            if (answer.outcome().equals(fresh)) {
                return answer;
            }
            if (!(answer.outcome() instanceof Outcome.Rows)
                    || answer.sentAt() - committedAt > Patience.LIMIT.toNanos()) {
                throw new IllegalStateException("Expected %s, but got %s".formatted(fresh, answer));
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private static List<Figure> figures(List<Round> rounds, double rate) {
        Samples streamed = new Samples();
        Samples answered = new Samples();
        for (Round round : rounds) {
            streamed.add((round.streamedAt() - round.committedAt()) / 1e6);
            answered.add((round.firstFresh().receivedAt() - round.committedAt()) / 1e6);
        }
        return List.of(
                Figure.of("rounds", rounds.size(), ""),
                Figure.of("commits", rate, "/s").atLeast(COMMITS_PER_SECOND),
                Figure.of("baseline: commit to a bare stream reader, p50", streamed.percentile(50), "ms"),
                Figure.of("baseline: commit to a bare stream reader, p99", streamed.percentile(99), "ms"),
                Figure.of("commit to a fresh answer, p50", answered.percentile(50), "ms")
                        .atMost(20),
                Figure.of("commit to a fresh answer, p99", answered.percentile(99), "ms")
                        .atMost(100));
    }
}
