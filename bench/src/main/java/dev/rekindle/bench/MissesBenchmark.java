package dev.rekindle.bench;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Standalone;
import dev.rekindle.testkit.Unchecked;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** What a miss or an uncacheable query costs beyond going straight to the source, once its shape is known. */
final class MissesBenchmark implements Benchmark {
    private static final Duration PAUSE = Duration.ofMillis(5);
    private static final int BLOCK = 10;
    private static final AtomicInteger UNUSED = new AtomicInteger();
    static final String RESTRICTED = """
            {kind: User, name: clerk}
            ---
            {kind: Grant, name: clerk-reads, on: Source/shop, to: {users: clerk}, access: read-only}
            ---
            {kind: Rule, name: clerk-rows, source: shop, table: orders, to: {users: clerk}, filter: items > 0}""";

    @Override
    public List<Figure> run(boolean quick) throws SQLException {
        try (Postgres postgres = Star.start();
                Standalone rekindle = Standalone.startAsShipped(postgres.url())) {
            return measure(postgres, rekindle, quick);
        }
    }

    static List<Figure> measure(Postgres postgres, Standalone rekindle, boolean quick) throws SQLException {
        rekindle.endpoint().apply(RESTRICTED);
        Supplier<String> miss = () -> {
            int n = UNUSED.incrementAndGet();
            return Star.ofCustomer(n % Star.CUSTOMERS) + " and items < " + (100 + n);
        };
        Supplier<String> uncacheable = () -> Star.ofCustomer(7) + " and random() < 2";
        int rounds = quick ? 100 : 500;
        try (Connection direct = postgres.connect();
                Connection writer = postgres.connect();
                Connection admin = connect(rekindle, "admin", rekindle.endpoint());
                Connection clerk =
                        connect(rekindle, "clerk", rekindle.endpoint().as("clerk"))) {
            for (int warmUp = 0; warmUp < (quick ? 3_000 : 12_000); warmUp++) {
                Sql.query(warmUp % 10 == 0 ? clerk : admin, (warmUp % 3 == 0 ? uncacheable : miss).get());
            }
            List<Figure> figures = new ArrayList<>();
            figures.add(overhead("a miss", direct, admin, miss, rounds));
            figures.add(overhead("an uncacheable query", direct, admin, uncacheable, rounds));
            figures.add(overhead("a miss under a row filter", direct, clerk, miss, rounds));
            try (Loop commits =
                    Loop.start(Duration.ofMillis(4), () -> Sql.execute(writer, "insert into visits values (now())"))) {
                figures.add(overhead("a miss, among commits", direct, admin, miss, rounds));
                figures.add(overhead("an uncacheable query, among commits", direct, admin, uncacheable, rounds));
            }
            return figures;
        }
    }

    /** The two take turns in blocks, so that what Rekindle does after an answer does not slow the baseline. */
    private static Figure overhead(
            String name, Connection direct, Connection cached, Supplier<String> queries, int rounds)
            throws SQLException {
        Samples theirs = new Samples();
        Samples ours = new Samples();
        for (int round = 0; round < 2 * rounds; round++) {
            boolean isDirect = round / BLOCK % 2 == 0;
            (isDirect ? theirs : ours).add(millis(isDirect ? direct : cached, queries.get()));
        }
        double baseline = theirs.percentile(50);
        return Figure.of("%s, beyond %.2f ms".formatted(name, baseline), ours.percentile(50) - baseline, "ms")
                .atMost(Math.max(1, baseline / 10));
    }

    private static double millis(Connection connection, String sql) throws SQLException {
        Unchecked.sleep(PAUSE);
        long start = System.nanoTime();
        Sql.query(connection, sql);
        return (System.nanoTime() - start) / 1e6;
    }

    private static Connection connect(Standalone rekindle, String user, Endpoint login) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://%s/shop".formatted(Ports.address(rekindle.pgPort())), user, login.token());
    }
}
