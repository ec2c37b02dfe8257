package dev.rekindle.loader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.math.LongMath;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Query;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fills dropped results again, if the query log shows that they are in demand.
 *
 * <p>Each warming that no hit follows makes the next wait three times as long, and after a few it stops until the key is
 * hit again. So a result that is dropped faster than it is read is soon left alone. All state is confined to the one
 * thread of {@code timer}.
 *
 * <p>Every loader hears every read and drop. One is first for each key, and the others look a while later, by when there
 * is usually nothing left to do. So they share the work, and cover for one that is lost without having to notice that.
 */
final class Rewarmer {
    private static final long FIRST_DELAY_MILLIS = 20;
    private static final long COVER_DELAY_MILLIS = 1_000;
    private static final int MAX_UNREAD_WARMINGS = 6;
    private static final long MEMORY = 32L << 20;

    private final BiFunction<Query, Long, CompletableFuture<Boolean>> warm;
    private final Predicate<CacheKey> isFirst;
    private final ScheduledExecutorService timer;
    private final int minReads;
    private final Cache<CacheKey, Demand> demands;
    private final Queue<Demand> due = new ArrayDeque<>();
    private int concurrency;
    private int running;

    /**
     * What counts as in demand, and how much may be warmed at once.
     *
     * @param minReads this many reads
     * @param window with no longer than this between them, or since the last
     */
    record Policy(int minReads, Duration window, int concurrency) {}

    private static final class Demand {
        final CacheKey key;
        final Query query;
        long reads;
        long revision;
        int unreadWarmings;
        boolean mayBeMissing = true;
        boolean pending;

        Demand(CacheKey key, Query query) {
            this.key = key;
            this.query = query;
        }
    }

    /** {@code warm} is told the latest revision that allowed the query, and reports whether it went to the source. */
    Rewarmer(
            BiFunction<Query, Long, CompletableFuture<Boolean>> warm,
            Predicate<CacheKey> isFirst,
            Policy policy,
            ScheduledExecutorService timer) {
        this.isFirst = isFirst;
        this.warm = warm;
        this.timer = timer;
        this.minReads = policy.minReads();
        this.concurrency = policy.concurrency();
        this.demands = Caffeine.newBuilder()
                .expireAfterWrite(policy.window())
                .maximumWeight(MEMORY)
                .weigher((CacheKey key, Demand demand) -> demand.query.weight())
                .build();
    }

    void read(List<Event.Reads> log) {
        timer.execute(() -> log.forEach(reads -> {
            Demand demand = demands.get(reads.key(), key -> new Demand(key, reads.query()));
            demands.put(reads.key(), demand);
            demand.reads += reads.hits() + reads.misses();
            demand.revision = Math.max(demand.revision, reads.revision());
            if (reads.hits() > 0) {
                demand.unreadWarmings = 0;
            }
            consider(demand);
        }));
    }

    void limit(int nextConcurrency) {
        timer.execute(() -> {
            concurrency = nextConcurrency;
            startDue();
        });
    }

    void dropped(CacheKey key) {
        timer.execute(() -> Optional.ofNullable(demands.getIfPresent(key)).ifPresent(this::lost));
    }

    void droppedAll() {
        timer.execute(() -> demands.asMap().values().forEach(this::lost));
    }

    private void lost(Demand demand) {
        demand.mayBeMissing = true;
        consider(demand);
    }

    private void consider(Demand demand) {
        if (demand.mayBeMissing
                && !demand.pending
                && demand.reads >= minReads
                && demand.unreadWarmings < MAX_UNREAD_WARMINGS) {
            demand.pending = true;
            timer.schedule(
                    () -> {
                        due.add(demand);
                        startDue();
                    },
                    FIRST_DELAY_MILLIS * LongMath.pow(3, demand.unreadWarmings)
                            + (isFirst.test(demand.key) ? 0 : COVER_DELAY_MILLIS),
                    MILLISECONDS);
        }
    }

    private void startDue() {
        while (running < concurrency && !due.isEmpty()) {
            Demand demand = due.remove();
            demand.mayBeMissing = false;
            running++;
            warm.apply(demand.query, demand.revision)
                    .whenCompleteAsync((ran, failure) -> finished(demand, ran, failure), timer);
        }
    }

    private void finished(Demand demand, @Nullable Boolean ran, @Nullable Throwable failure) {
        running--;
        demand.pending = false;
        demand.unreadWarmings += Boolean.FALSE.equals(ran) ? 0 : 1;
        // A query that the source rejects is not tried again until a reader has got a result and lost it.
        demand.mayBeMissing |=
                failure != null && isPassing(RekindleException.of(failure).code());
        consider(demand);
        startDue();
    }

    private static boolean isPassing(ErrorCode code) {
        return code == ErrorCode.SOURCE_BUSY || code == ErrorCode.SOURCE_UNAVAILABLE;
    }
}
