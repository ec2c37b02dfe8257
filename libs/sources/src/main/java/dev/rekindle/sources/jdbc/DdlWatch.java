package dev.rekindle.sources.jdbc;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.footprint.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cancels background work that DDL is waiting for. It asks the source only while some has lasted for a tick. */
final class DdlWatch {
    static final Duration TICK = Duration.ofMillis(100);

    private static final Logger LOG = LoggerFactory.getLogger(DdlWatch.class);

    private final JdbcPool pool;
    private final Executor workers;
    private final Set<Work> running = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean looking = new AtomicBoolean();

    private record Work(Supplier<List<TableName>> relations, Cancellation cancellation, long since) {}

    DdlWatch(JdbcPool pool, Executor workers) {
        this.pool = pool;
        this.workers = workers;
    }

    /** {@code relations} is asked from another thread. */
    void during(Supplier<List<TableName>> relations, Cancellation cancellation, Runnable step) {
        Work work = new Work(relations, cancellation, System.nanoTime());
        running.add(work);
        try {
            step.run();
        } finally {
            running.remove(work);
        }
    }

    /** Never blocks. */
    void tick() {
        long now = System.nanoTime();
        List<Work> lasting = running.stream()
                .filter(work -> now - work.since() > TICK.toNanos()
                        && !work.relations().get().isEmpty())
                .toList();
        if (!lasting.isEmpty() && looking.compareAndSet(false, true)) {
            workers.execute(() -> {
                try {
                    lasting.forEach(this::look);
                } catch (RekindleException unknown) {
                    LOG.debug("The source's locks cannot be tried: {}", unknown.code());
                } finally {
                    looking.set(false);
                }
            });
        }
    }

    private void look(Work work) {
        JdbcSession session = pool.take();
        boolean clean = false;
        try {
            if (session.isAwaited(work.relations().get()) && running.contains(work)) {
                work.cancellation()
                        .cancel(new RekindleException(
                                ErrorCode.SOURCE_BUSY, "It gave way to DDL that was waiting for its locks."));
            }
            session.end();
            clean = true;
        } catch (SQLException e) {
            throw session.failure(e);
        } finally {
            pool.give(session, clean);
        }
    }
}
