package dev.rekindle.flows.sink;

import com.google.common.base.Strings;
import dev.rekindle.catalog.kinds.Target;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.Threads;
import dev.rekindle.core.source.Dialect;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to a target database, which a cancellation cuts. */
final class TargetSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TargetSession.class);
    private static final String NOT_ACCESSIBLE = "42";

    final Connection connection;
    final Dialect dialect;
    final TargetTypes types;

    private final TargetConnection held;
    private final AtomicBoolean ended = new AtomicBoolean();
    private final String quote;
    private final String schema;
    private volatile @Nullable Statement running;
    private boolean committed;

    TargetSession(Target target, String table, Path drivers, Cancellation cancellation) throws SQLException {
        dialect = target.location().dialect();
        schema = target.schemaInForce();
        held = TargetConnection.take(target, table, drivers);
        connection = held.jdbc;
        try {
            quote = connection.getMetaData().getIdentifierQuoteString().strip();
            types = new TargetTypes(dialect, connection.getMetaData().getDatabaseProductName());
        } catch (SQLException e) {
            close();
            throw e;
        }
        cancellation.onCancel(why -> {
            if (ended.compareAndSet(false, true)) {
                Threads.start("cut-target", this::cut);
            }
        });
    }

    String quoted(String name) {
        return quote + name.replace(quote, quote + quote) + quote;
    }

    String table(String name) {
        return (schema.isEmpty() ? "" : quoted(schema) + ".") + quoted(name);
    }

    boolean isAlive() throws SQLException {
        return held.isAlive();
    }

    /** Outside a transaction. One that cannot be read counts as missing, and creating it then says why. */
    boolean has(String table) throws SQLException {
        try (PreparedStatement statement = prepare("select 1 from " + table + " where 1 = 0")) {
            return statement.execute();
        } catch (SQLException e) {
            // A timeout, or a lock that was not had, says nothing of the table. Other databases have states of their
            // own.
            if (dialect == Dialect.UNKNOWN
                    ? isAlive()
                    : Strings.nullToEmpty(e.getSQLState()).startsWith(NOT_ACCESSIBLE)) {
                return false;
            }
            throw e;
        }
    }

    /** If this process freezes, the server frees the transaction's locks within a minute. */
    void begin() throws SQLException {
        if (dialect == Dialect.MYSQL) {
            update("set sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', wait_timeout = 60");
        }
        connection.setAutoCommit(false);
        if (dialect == Dialect.POSTGRESQL) {
            update("set local idle_in_transaction_session_timeout = '60s'; set local extra_float_digits = 3");
        }
    }

    /** Returns how many rows it changed. */
    long update(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(sql, values)) {
            statement.execute();
            return Math.max(0, statement.getUpdateCount());
        }
    }

    PreparedStatement prepare(String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        running = statement;
        for (int i = 0; i < values.length; i++) {
            types.bind(statement, i + 1, values[i]);
        }
        return statement;
    }

    /** Of the load's rows. */
    void commit() throws SQLException {
        connection.commit();
        committed = true;
    }

    /** Only on PostgreSQL does all that a load sets and stages end with its transaction. */
    @Override
    public void close() {
        if (ended.compareAndSet(false, true) && committed && dialect == Dialect.POSTGRESQL) {
            held.handOn();
        } else {
            held.close();
        }
    }

    private void cut() {
        try {
            try {
                Statement statement = running;
                if (statement != null && !statement.isClosed()) {
                    statement.cancel();
                }
            } finally {
                connection.abort(Runnable::run);
            }
        } catch (SQLException gone) {
            LOG.debug("A target's connection could not be cut, with SQLSTATE {}.", gone.getSQLState());
        }
    }
}
