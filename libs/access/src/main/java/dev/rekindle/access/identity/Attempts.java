package dev.rekindle.access.identity;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Limits guesses at a password. An attempt counts from its start, so that many at once get no further, and is given
 * back unless it turns out wrong.
 */
final class Attempts {
    static final int LIMIT = 5;
    static final Duration WINDOW = Duration.ofMinutes(1);

    private final Cache<String, AtomicInteger> counts;

    Attempts(Ticker ticker) {
        counts = Caffeine.newBuilder()
                .ticker(ticker)
                .expireAfterWrite(WINDOW)
                .maximumSize(100_000)
                .build();
    }

    void requireLeft(String account) {
        AtomicInteger count = counts.getIfPresent(account);
        if (count != null && count.get() >= LIMIT) {
            throw exhausted();
        }
    }

    /** Running the result gives the attempt back. */
    Runnable take(String account) {
        AtomicInteger count = counts.get(account, unused -> new AtomicInteger());
        if (count.getAndUpdate(taken -> Math.min(LIMIT, taken + 1)) >= LIMIT) {
            throw exhausted();
        }
        return count::decrementAndGet;
    }

    private static RekindleException exhausted() {
        return new RekindleException(ErrorCode.RATE_LIMITED, "Too many failed logins. Try again in a minute.");
    }
}
