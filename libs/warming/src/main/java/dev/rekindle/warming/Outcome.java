package dev.rekindle.warming;

import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.query.CacheKey;
import org.jspecify.annotations.Nullable;

/**
 * What came of an {@link Order}.
 *
 * @param key null if it got no key
 * @param token the result that it made or found
 * @param spent how long it held its place in the budget
 * @param ran how long the query itself took, if it ran
 */
public record Outcome(
        Kind kind, @Nullable CacheKey key, @Nullable FillToken token, double spent, double ran) {
    public enum Kind {
        FILLED,
        CACHED,
        /** Another is filling it, or nothing can be cached just now. */
        DEFERRED,
        UNCACHEABLE,
        /** None of its visitors may ask it any more. */
        REFUSED,
        /** The source rejected it, or it timed out. */
        FAILED,
        /** The source was busy or out of reach. */
        UNAVAILABLE
    }

    public static Outcome of(Kind kind, double spent) {
        return new Outcome(kind, null, null, spent, 0);
    }
}
