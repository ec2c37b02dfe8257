package dev.rekindle.catalog.repository;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits until no node can be serving from before a revision. {@link Copy} says why that holds. */
final class Acknowledgements implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Acknowledgements.class);
    private static final Duration MARGIN = Duration.ofMillis(100);
    private static final long MIN_PAUSE_MS = 2;
    private static final long MAX_PAUSE_MS = 50;

    private final ScheduledExecutorService timer = Threads.timer("catalog-acknowledgements");
    private final Leases leases;
    private final Copy own;
    private final Duration lease;
    private volatile long lastOutlasted = -1;

    Acknowledgements(Leases leases, Copy own, Duration lease) {
        this.leases = leases;
        this.own = own;
        this.lease = lease;
    }

    /** Call it after the commit. It reads the plain monotonic clock, which never counts too much. */
    CompletableFuture<Void> of(long revision) {
        Wait wait = new Wait(revision);
        timer.schedule(wait::poll, MIN_PAUSE_MS, MILLISECONDS);
        return wait.done;
    }

    /** For a revision that has just been waited for: whether that ended with every node's word, and not by leases. */
    boolean wereAllGiven(long revision) {
        return lastOutlasted < revision;
    }

    @Override
    public void close() {
        timer.shutdown();
    }

    private final class Wait {
        private final CompletableFuture<Void> done = new CompletableFuture<>();
        private final Stopwatch sinceCommit = Stopwatch.createStarted();
        private final long revision;
        private Duration longest = lease;

        Wait(long revision) {
            this.revision = revision;
        }

        private void poll() {
            try {
                if (isOver()) {
                    if (hasOutlastedLeases()) {
                        lastOutlasted = revision;
                    }
                    done.complete(null);
                } else {
                    long pause = Math.min(MAX_PAUSE_MS, MIN_PAUSE_MS + sinceCommit.elapsed(MILLISECONDS) / 8);
                    timer.schedule(this::poll, pause, MILLISECONDS);
                }
            } catch (RuntimeException e) {
                done.completeExceptionally(e);
            }
        }

        private boolean isOver() {
            try {
                Optional<Duration> behind = leases.longestBehind(revision);
                longest = behind.orElse(lease);
                if (behind.isEmpty()) {
                    return own.hasTakenUp(revision) || hasOutlastedLeases();
                }
                if (!hasOutlastedLeases()) {
                    return false;
                }
                LOG.warn(
                        "{} nodes did not take up revision {}, and have lost their leases.",
                        leases.evictBehind(revision),
                        revision);
                return true;
            } catch (RekindleException unavailable) {
                // The change has committed, and leases run out whether or not the repository answers.
                return hasOutlastedLeases();
            }
        }

        /** The fiftieth allows for clocks that run at different rates. */
        private boolean hasOutlastedLeases() {
            return sinceCommit
                            .elapsed()
                            .compareTo(longest.plus(longest.dividedBy(50)).plus(MARGIN))
                    > 0;
        }
    }
}
