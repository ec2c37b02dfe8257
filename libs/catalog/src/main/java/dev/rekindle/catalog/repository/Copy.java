package dev.rekindle.catalog.repository;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.Wakeup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's copy of the repository, and its lease on it.
 *
 * <p>The node notes the time, writes the revision that it has taken up into its row, and then reads the latest revision.
 * Only if the two are the same does the lease run on from that time. So a lease on an old revision began before the next
 * one committed, and its row was there to be seen: a writer that waits for the row, or for the length of a lease, has
 * outlasted it. No two clocks are compared.
 */
final class Copy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Copy.class);
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final int RENEWALS = 5;

    private final String node = UUID.randomUUID().toString();
    private final Repository repository;
    private final Leases leases;
    private final Duration lease;
    private final Ticker ticker;
    private final Wakeup wakeup = new Wakeup();
    private final CountDownLatch attempted = new CountDownLatch(1);
    private final List<Consumer<Catalog>> watchers = new ArrayList<>();
    private final Thread follower;
    private volatile Snapshot latest;
    private volatile Snapshot takenUp;
    private volatile long leaseEnd = ElapsedTime.NEVER;
    private volatile boolean closed;

    Copy(Repository repository, Leases leases, Duration lease, Ticker ticker) {
        this.repository = repository;
        this.leases = leases;
        this.lease = lease;
        this.ticker = ticker;
        this.latest = repository.unread();
        this.takenUp = latest;
        this.follower = Threads.start("catalog", this::follow);
    }

    /** Waits until the repository has been read, or has failed to answer. False if the limit came first. */
    boolean awaitFirstAttempt(Duration limit) {
        return Uninterruptibles.awaitUninterruptibly(attempted, limit);
    }

    Snapshot latest() {
        return latest;
    }

    boolean hasTakenUp(long revision) {
        Snapshot snapshot = takenUp;
        return snapshot.stamp() != Snapshot.UNREAD && snapshot.revision() >= revision;
    }

    boolean isLeased() {
        return !closed && ticker.read() - leaseEnd < 0;
    }

    void refreshSoon() {
        wakeup.request();
    }

    synchronized void watch(Consumer<Catalog> watcher) {
        watcher.accept(takenUp.catalog());
        watchers.add(watcher);
    }

    /** Reads everything again, and corrects the copy. The long part does not hold up the lease. */
    void reconcile() {
        Snapshot whole = repository.pull(repository.unread());
        synchronized (this) {
            takeUp(latest.reconciledWith(repository.pull(whole)));
        }
    }

    /** The lease ends before the row goes, since writers then stop waiting for this node. */
    @Override
    public void close() {
        closed = true;
        wakeup.request();
        Uninterruptibles.joinUninterruptibly(follower, Duration.ofSeconds(2));
    }

    private void follow() {
        long start = ticker.read();
        boolean failing = false;
        try {
            while (!closed) {
                try {
                    renew();
                    if (failing) {
                        LOG.info("The catalog is current again.");
                    } else if (attempted.getCount() > 0) {
                        LOG.info(
                                "The catalog was read in {} ms.",
                                Duration.ofNanos(ticker.read() - start).toMillis());
                    }
                    failing = false;
                } catch (RuntimeException e) {
                    if (!failing) {
                        LOG.warn("Cannot confirm that the catalog is current: {}", Database.reason(e));
                    }
                    failing = true;
                }
                attempted.countDown();
                wakeup.await(failing ? RETRY : lease.dividedBy(RENEWALS));
            }
            leases.leave(node);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } catch (RekindleException e) {
            LOG.warn("Could not give up the lease, so the next change waits for it to end: {}", Database.reason(e));
        }
    }

    private void renew() {
        while (!closed) {
            long start = ticker.read();
            Snapshot held = takenUp;
            // With nothing read there is no lease for a writer to wait for.
            if (held.stamp() != Snapshot.UNREAD) {
                leases.acknowledge(node, held.revision(), lease);
                if (repository.head().isAt(held)) {
                    leaseEnd = start + lease.toNanos();
                    return;
                }
            }
            synchronized (this) {
                takeUp(repository.pull(latest));
            }
        }
    }

    private void takeUp(Snapshot next) {
        Catalog earlier = takenUp.catalog();
        boolean changed = !next.catalog().equals(earlier);
        if (changed) {
            next.catalog().prepareLike(earlier);
        }
        latest = next;
        if (changed) {
            watchers.forEach(watcher -> watcher.accept(next.catalog()));
        }
        takenUp = next;
    }
}
