package dev.rekindle.flows.sink;

import dev.rekindle.catalog.SecretRef;
import dev.rekindle.catalog.kinds.Target;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.Threads;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sources.jdbc.Writers;
import dev.rekindle.sources.wire.Address;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to a target database, which a cancellation cuts. */
final class TargetSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TargetSession.class);
    private static final int CHECK_SECONDS = 5;

    final Connection connection;
    final Dialect dialect;
    final TargetTypes types;

    private final String quote;
    private final String schema;
    private volatile @Nullable Statement running;

    TargetSession(Target target, Path drivers, Cancellation cancellation) throws SQLException {
        SecretRef password = target.password();
        Address address = new Address(target.location(), password == null ? () -> "" : password::read);
        dialect = address.url().dialect();
        schema = target.schemaInForce();
        connection = Writers.open(address, drivers);
        try {
            quote = connection.getMetaData().getIdentifierQuoteString().strip();
            types = new TargetTypes(dialect, connection.getMetaData().getDatabaseProductName());
        } catch (SQLException e) {
            close();
            throw e;
        }
        cancellation.onCancel(why -> {
            if (running != null) {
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
        return connection.isValid(CHECK_SECONDS);
    }

    /** Outside a transaction. One that cannot be read counts as missing, and creating it then says why. */
    boolean has(String table) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute("select 1 from " + table + " where 1 = 0");
        } catch (SQLException e) {
            if (isAlive()) {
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

    /** Some drivers commit what is open when they are closed. */
    @Override
    public void close() {
        running = null;
        try (connection) {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
        } catch (SQLException lost) {
            LOG.debug("A target's connection failed to close, with SQLSTATE {}.", lost.getSQLState());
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
