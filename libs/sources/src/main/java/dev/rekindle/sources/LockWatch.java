package dev.rekindle.sources;

import dev.rekindle.core.RekindleException;
import dev.rekindle.sources.wire.Address;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Link;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the sessions whose locks a writer's DDL is waiting for, and has them give way. It asks the source only while some
 * work has lasted for a tick, so quick queries cost it nothing.
 */
final class LockWatch {
    static final Duration TICK = Duration.ofMillis(100);

    private static final Logger LOG = LoggerFactory.getLogger(LockWatch.class);
    /** Only that mode conflicts with a reader's. On a standby it is replay that asks for it. */
    private static final Command BLOCKERS = Command.of("""
            with waits as materialized (select pid, mode from pg_catalog.pg_locks where not granted and locktype = 'relation')
            select distinct blocker, blocker in (select pid from waits)
            from waits w, pg_catalog.unnest(pg_catalog.pg_blocking_pids(w.pid)) blocker
            where w.mode = 'AccessExclusiveLock'""");

    private final Link link;
    private final Executor workers;
    private final Set<Hold> holds = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean looking = new AtomicBoolean();

    /** When a session gives way. */
    enum When {
        /** Rekindle's own work. */
        BLOCKING,
        /** A caller's query, which has a right to its locks, but not to keep them while it waits for another. */
        BLOCKING_AND_WAITING
    }

    LockWatch(Link link, Executor workers) {
        this.link = link;
        this.workers = workers;
    }

    /** A stretch of one session's work. */
    final class Hold {
        private final Session session;
        private final When when;
        private final Runnable giveWay;
        private final long since = System.nanoTime();
        private boolean ended;
        private boolean gaveWay;

        private Hold(Session session, When when, Runnable giveWay) {
            this.session = session;
            this.when = when;
            this.giveWay = giveWay;
        }

        /** Returns whether it was made to give way. Nothing more is done to the session afterwards. */
        synchronized boolean end() {
            ended = true;
            holds.remove(this);
            return gaveWay;
        }

        private synchronized void giveWay() {
            if (!ended) {
                gaveWay = true;
                giveWay.run();
            }
        }
    }

    /** {@code giveWay} may block, and runs at each tick until the locks are free. */
    Hold watch(Session session, When when, Runnable giveWay) {
        Hold hold = new Hold(session, when, giveWay);
        holds.add(hold);
        return hold;
    }

    /** Never blocks. */
    void tick(Address address) {
        long now = System.nanoTime();
        List<Hold> lasting =
                holds.stream().filter(hold -> now - hold.since > TICK.toNanos()).toList();
        if (!lasting.isEmpty() && looking.compareAndSet(false, true)) {
            workers.execute(() -> look(lasting, address));
        }
    }

    private void look(List<Hold> lasting, Address address) {
        try {
            for (Row blocker : link.use(address, session -> session.all(BLOCKERS))) {
                lasting.stream()
                        .filter(hold -> hold.session.backend() == blocker.number(0)
                                && (hold.when == When.BLOCKING || blocker.flag(1)))
                        .forEach(Hold::giveWay);
            }
        } catch (RekindleException unknown) {
            LOG.debug("The source's locks cannot be read: {}", unknown.code());
        } finally {
            looking.set(false);
        }
    }
}
