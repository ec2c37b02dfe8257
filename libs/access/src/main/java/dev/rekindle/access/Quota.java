package dev.rekindle.access;

import dev.rekindle.catalog.kinds.Limit;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The limits on one caller. Every rate must hold, so the lowest wins.
 *
 * @param rates by period, the reads allowed in it
 */
record Quota(Map<Duration, Integer> rates, int concurrency) {
    static final Quota UNLIMITED = new Quota(Map.of(), Integer.MAX_VALUE);

    static Quota of(Collection<Limit> limits) {
        Map<Duration, Integer> rates = new HashMap<>();
        int concurrency = Integer.MAX_VALUE;
        for (Limit limit : limits) {
            if (limit.rate() != null) {
                rates.merge(limit.period(), limit.rate(), Math::min);
            }
            concurrency = Math.min(concurrency, Objects.requireNonNullElse(limit.concurrency(), concurrency));
        }
        return limits.isEmpty() ? UNLIMITED : new Quota(Map.copyOf(rates), concurrency);
    }
}
