package dev.rekindle.cache;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.rekindle.core.query.CacheKey;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Paces the watches of one result. They read in rounds, all at once, so that they share one fill. A round starts only when
 * the last has ended and a pause has passed, however fast the data changes.
 */
final class WatchedKey {
    static final Duration PAUSE = Duration.ofMillis(250);

    /** The pause while the source is not being tracked, and the longest of any. */
    static final Duration POLL = Duration.ofSeconds(5);

    final CacheKey key;
    final Set<Watch> members = new LinkedHashSet<>();

    private final ScheduledExecutorService thread;
    private long nextRoundAt;
    private boolean roundUnderWay;

    WatchedKey(CacheKey key, ScheduledExecutorService thread, Duration firstPause) {
        this.key = key;
        this.thread = thread;
        this.nextRoundAt = System.nanoTime() + firstPause.toNanos();
    }

    /** Some member may want to read. */
    void wake() {
        if (!roundUnderWay) {
            roundUnderWay = true;
            thread.schedule(this::round, nextRoundAt - System.nanoTime(), NANOSECONDS);
        }
    }

    private void round() {
        long start = System.nanoTime();
        List<Watch> readers = members.stream().filter(Watch::wantsToRead).toList();
        if (readers.isEmpty()) {
            roundUnderWay = false;
            return;
        }
        CompletableFuture.allOf(readers.stream().map(Watch::read).toArray(CompletableFuture<?>[]::new))
                .whenCompleteAsync(
                        (all, failure) -> {
                            long end = System.nanoTime();
                            // A slow query rests for as long as it ran.
                            long pause = members.stream().anyMatch(Watch::isPolling)
                                    ? POLL.toNanos()
                                    : Math.min(POLL.toNanos(), Math.max(PAUSE.toNanos(), end - start));
                            nextRoundAt = end + pause;
                            roundUnderWay = false;
                            wake();
                        },
                        thread);
    }
}
