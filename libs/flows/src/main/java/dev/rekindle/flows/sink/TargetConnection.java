package dev.rekindle.flows.sink;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.rekindle.catalog.SecretRef;
import dev.rekindle.catalog.kinds.Target;
import dev.rekindle.sources.jdbc.Writers;
import dev.rekindle.sources.wire.Address;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection that a plan's next load may take over, since opening one is most of what a small load costs.
 *
 * <p>None serves a table twice. A driver remembers the types of a statement's parameters, and would convert values to those
 * of a table that has been made anew since.
 */
final class TargetConnection {
    private static final Logger LOG = LoggerFactory.getLogger(TargetConnection.class);
    private static final int CHECK_SECONDS = 5;
    private static final int IDLE_SECONDS = 2;
    private static final ListMultimap<Target, TargetConnection> IDLE = ArrayListMultimap.create();

    final Connection jdbc;

    private final Target target;
    private final Set<String> tables;

    private TargetConnection(Connection jdbc, Target target, Set<String> tables) {
        this.jdbc = jdbc;
        this.target = target;
        this.tables = tables;
    }

    /** Each statement commits by itself. */
    static TargetConnection take(Target target, String table, Path drivers) throws SQLException {
        TargetConnection idle = anyIdle(target);
        if (idle != null) {
            if (idle.tables.add(table) && idle.isAlive()) {
                // A new holder, which the timer of its last rest will not find among the idle.
                return new TargetConnection(idle.jdbc, target, idle.tables);
            }
            idle.close();
        }
        SecretRef password = target.password();
        Address address = new Address(target.location(), password == null ? () -> "" : password::read);
        return new TargetConnection(Writers.open(address, drivers), target, new HashSet<>(Set.of(table)));
    }

    boolean isAlive() throws SQLException {
        return jdbc.isValid(CHECK_SECONDS);
    }

    /** In place of {@link #close}, once it has committed and has nothing left in its session. */
    void handOn() {
        try {
            jdbc.setAutoCommit(true);
        } catch (SQLException lost) {
            close();
            return;
        }
        synchronized (IDLE) {
            IDLE.put(target, this);
        }
        CompletableFuture.delayedExecutor(IDLE_SECONDS, SECONDS).execute(this::closeIfIdle);
    }

    /** Some drivers commit what is open when they are closed. */
    void close() {
        try (jdbc) {
            if (!jdbc.getAutoCommit()) {
                jdbc.rollback();
            }
        } catch (SQLException lost) {
            LOG.debug("A target's connection failed to close, with SQLSTATE {}.", lost.getSQLState());
        }
    }

    private void closeIfIdle() {
        synchronized (IDLE) {
            if (!IDLE.remove(target, this)) {
                return;
            }
        }
        close();
    }

    private static @Nullable TargetConnection anyIdle(Target target) {
        synchronized (IDLE) {
            List<TargetConnection> idle = IDLE.get(target);
            return idle.isEmpty() ? null : idle.remove(0);
        }
    }
}
