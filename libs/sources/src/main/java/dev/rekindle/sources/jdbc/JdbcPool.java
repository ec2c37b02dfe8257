package dev.rekindle.sources.jdbc;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.sources.Dispatcher;
import dev.rekindle.sources.SourceSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps sessions between queries. The {@link Dispatcher} limits how many are out at once. */
final class JdbcPool {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcPool.class);
    private static final int CHECK_SECONDS = 5;

    private final Product product;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Set<JdbcSession> current = new HashSet<>();
    private volatile SourceSettings settings;
    private boolean closed;

    private record Idle(JdbcSession session, long since) {}

    JdbcPool(Product product, SourceSettings settings) {
        this.product = product;
        this.settings = settings;
    }

    /** Blocks if it has to connect. */
    JdbcSession take() {
        for (Idle next = nextIdle(); next != null; next = nextIdle()) {
            if (isAlive(next.session())) {
                return next.session();
            }
            give(next.session(), false);
        }
        try {
            JdbcSession session = product.connect(settings);
            synchronized (this) {
                current.add(session);
            }
            return session;
        } catch (SQLException e) {
            throw new RekindleException(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    "Cannot connect to %s: %s".formatted(settings.address(), JdbcErrors.messageOf(e)));
        }
    }

    /** {@code clean} says that it is outside any transaction and carries nothing of its last caller's. */
    void give(JdbcSession session, boolean clean) {
        synchronized (this) {
            if (clean
                    && !closed
                    && current.contains(session)
                    && current.size() <= settings.pool().size()) {
                idle.addFirst(new Idle(session, System.nanoTime()));
                return;
            }
            current.remove(session);
        }
        discard(session);
    }

    void adjust(SourceSettings next) {
        boolean sameLogin = next.address().equals(settings.address());
        settings = next;
        if (!sameLogin) {
            renew();
        }
    }

    /** No session that is open now will be lent again. */
    synchronized void renew() {
        current.clear();
        closeIdleFor(Duration.ZERO);
    }

    void closeLongIdle() {
        closeIdleFor(settings.pool().idleLimit());
    }

    synchronized void close() {
        closed = true;
        renew();
    }

    static void discard(JdbcSession session) {
        try {
            session.abort();
        } catch (SQLException e) {
            LOG.debug("A connection failed to close, with SQLSTATE {}.", e.getSQLState());
        }
    }

    /** Closing may wait for the source, which the callers must not. */
    private synchronized void closeIdleFor(Duration limit) {
        while (!idle.isEmpty() && System.nanoTime() - idle.getLast().since() >= limit.toNanos()) {
            JdbcSession session = idle.removeLast().session();
            current.remove(session);
            Threads.start("close-" + settings.name(), () -> discard(session));
        }
    }

    private synchronized @Nullable Idle nextIdle() {
        return idle.pollFirst();
    }

    private static boolean isAlive(JdbcSession session) {
        try {
            return session.connection.isValid(CHECK_SECONDS);
        } catch (SQLException e) {
            return false;
        }
    }
}
