package dev.rekindle.access;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.rekindle.catalog.kinds.Limit;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.local.LocalBucketBuilder;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Holds each caller to its limits on this node. It outlives catalogs, so an edit elsewhere refills nobody's bucket. */
public final class Limiter {
    private static final int MAX_BUCKETS = 200_000;

    private final Map<String, Integer> running = new ConcurrentHashMap<>();
    private final LoadingCache<Account, Bucket> buckets = Caffeine.newBuilder()
            .maximumSize(MAX_BUCKETS)
            .expireAfterAccess(Limit.LONGEST_PERIOD)
            .executor(Runnable::run)
            .build(Limiter::bucket);

    private record Account(String user, Map<Duration, Integer> rates) {}

    /** A read's place among those that its caller may have in progress. */
    public interface Slot {
        Slot UNCOUNTED = () -> {};

        /** Only the first call counts. */
        void release();
    }

    /** How many reads the caller may have in progress. */
    public static int concurrencyOf(Caller caller) {
        return caller.quota().concurrency();
    }

    /** Counts one read, or refuses it with {@link ErrorCode#RATE_LIMITED}. */
    public Slot enter(Caller caller) {
        Quota quota = caller.quota();
        String user = caller.principal().name();
        Slot slot = quota.concurrency() == Integer.MAX_VALUE ? Slot.UNCOUNTED : occupy(user, quota.concurrency());
        if (!quota.rates().isEmpty()
                && !buckets.get(new Account(user, quota.rates())).tryConsume(1)) {
            slot.release();
            throw new RekindleException(ErrorCode.RATE_LIMITED, "You are reading faster than your limit allows.");
        }
        return slot;
    }

    private Slot occupy(String user, int concurrency) {
        running.compute(user, (name, count) -> {
            if (count != null && count >= concurrency) {
                throw new RekindleException(
                        ErrorCode.RATE_LIMITED, "You may have at most " + concurrency + " reads in progress.");
            }
            return count == null ? 1 : count + 1;
        });
        AtomicBoolean held = new AtomicBoolean(true);
        return () -> {
            if (held.getAndSet(false)) {
                running.computeIfPresent(user, (name, count) -> count == 1 ? null : count - 1);
            }
        };
    }

    private static Bucket bucket(Account account) {
        LocalBucketBuilder builder = Bucket.builder().withNanosecondPrecision();
        account.rates()
                .forEach((period, reads) ->
                        builder.addLimit(limit -> limit.capacity(reads).refillGreedy(reads, period)));
        return builder.build();
    }
}
