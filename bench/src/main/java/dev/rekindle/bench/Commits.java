package dev.rekindle.bench;

import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Single-row commits at a steady rate. The schedule is fixed, so a slow commit does not lighten the load. */
final class Commits implements AutoCloseable {
    private static final int WRITERS = 4;

    private final List<Connection> connections = new ArrayList<>();
    private final List<Loop> writers = new ArrayList<>();
    private final AtomicLong scheduled = new AtomicLong();
    private final AtomicLong done = new AtomicLong();

    Commits(Postgres postgres, String sql, int perSecond) {
        long start = System.nanoTime();
        for (int writer = 0; writer < WRITERS; writer++) {
            Connection connection = postgres.connect();
            connections.add(connection);
            writers.add(Loop.start(Duration.ZERO, () -> {
                LockSupport.parkNanos(
                        start + scheduled.getAndIncrement() * 1_000_000_000 / perSecond - System.nanoTime());
                Sql.execute(connection, sql);
                done.incrementAndGet();
            }));
        }
    }

    long count() {
        return done.get();
    }

    @Override
    public void close() throws SQLException {
        writers.forEach(Loop::close);
        for (Connection connection : connections) {
            connection.close();
        }
    }
}
