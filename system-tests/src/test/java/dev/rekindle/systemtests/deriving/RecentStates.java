package dev.rekindle.systemtests.deriving;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Makes commits, and keeps each state of the database open in a transaction for as long as an answer may show it. */
final class RecentStates implements AutoCloseable {
    private static final Duration BOUND = Duration.ofMillis(2_100);
    private static final int MAX_STATES = 100;

    private final Postgres postgres;
    private final Connection writer;
    private final Deque<State> states = new ArrayDeque<>();
    private long askedAt = System.nanoTime();

    /** It may have been current up to {@code until}, which is set once the next commit has returned. */
    private static final class State {
        final Connection connection;
        long until = Long.MAX_VALUE;

        State(Connection connection) {
            this.connection = connection;
        }
    }

    RecentStates(Postgres postgres) throws SQLException {
        this.postgres = postgres;
        writer = postgres.connect();
        open(postgres.begin());
    }

    synchronized void commit(String sql) throws SQLException {
        boolean recycles = states.getFirst().until < askedAt - BOUND.toNanos();
        if (recycles || states.size() < MAX_STATES) {
            Connection next = recycles ? states.removeFirst().connection : postgres.begin();
            Sql.execute(writer, sql);
            states.getLast().until = System.nanoTime();
            open(next);
        }
    }

    /** Call it just before each question, from one thread. */
    synchronized void asking() {
        askedAt = System.nanoTime();
    }

    /** The states in which an answer to that question may be, the newest first. */
    synchronized List<Connection> allowed(Duration staleness) {
        return Lists.reverse(states.stream()
                .filter(state -> state.until
                        >= askedAt - Comparators.min(staleness, BOUND).toNanos())
                .map(state -> state.connection)
                .toList());
    }

    @Override
    public synchronized void close() throws SQLException {
        writer.close();
        for (State state : states) {
            state.connection.close();
        }
    }

    private void open(Connection connection) throws SQLException {
        connection.rollback();
        Sql.execute(connection, "set transaction isolation level repeatable read; select 1");
        states.add(new State(connection));
    }
}
