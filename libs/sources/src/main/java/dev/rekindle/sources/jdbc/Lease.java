package dev.rekindle.sources.jdbc;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.source.Dialect;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One query's use of a session, which is taken when it is first wanted. Cancelling the query stops it at the source. */
final class Lease implements AutoCloseable {
    private static final int CANCEL_ATTEMPTS = 5;
    private static final Duration CANCEL_PATIENCE = Duration.ofMillis(200);

    private final JdbcPool pool;
    private final Dialect dialect;
    private final @Nullable String zone;
    private final Cancellation cancellation;
    private final Executor workers;
    private final AtomicBoolean ended = new AtomicBoolean();
    private final CountDownLatch returned = new CountDownLatch(1);
    private @Nullable JdbcSession session;
    private boolean clean = true;
    private boolean reading;

    Lease(JdbcPool pool, Dialect dialect, @Nullable String zone, Cancellation cancellation, Executor workers) {
        this.pool = pool;
        this.dialect = dialect;
        this.zone = zone;
        this.cancellation = cancellation;
        this.workers = workers;
    }

    Dialect dialect() {
        return dialect;
    }

    JdbcSession session() {
        cancellation.throwIfCancelled();
        if (session == null) {
            JdbcSession taken = pool.take();
            session = taken;
            cancellation.onCancel(reason -> {
                if (ended.compareAndSet(false, true)) {
                    workers.execute(() -> interrupt(taken));
                }
            });
            taken.checked(() -> {
                taken.begin(zone);
                return taken;
            });
        }
        return session;
    }

    void throwIfCancelled() {
        cancellation.throwIfCancelled();
    }

    /** Whether the query leaves nothing in the session for the next caller to find. */
    void setClean(boolean clean) {
        this.clean = clean;
    }

    /** Whether the source may still be working on an answer. */
    void setReading(boolean reading) {
        this.reading = reading;
    }

    @Override
    public void close() {
        if (session != null) {
            boolean cancelled = !ended.compareAndSet(false, true);
            pool.give(session, !cancelled && clean && !reading && session.lasts() && end(session));
        }
        returned.countDown();
    }

    private static boolean end(JdbcSession session) {
        try {
            session.end();
            return true;
        } catch (SQLException lost) {
            return false;
        }
    }

    private void interrupt(JdbcSession running) {
        for (int attempt = 0; attempt < CANCEL_ATTEMPTS; attempt++) {
            try {
                running.cancel();
            } catch (SQLException between) {
                LoggerFactory.getLogger(Lease.class).debug("A cancel request found no statement to stop.");
            }
            if (Uninterruptibles.awaitUninterruptibly(returned, CANCEL_PATIENCE)) {
                return;
            }
        }
        JdbcPool.discard(running);
    }
}
