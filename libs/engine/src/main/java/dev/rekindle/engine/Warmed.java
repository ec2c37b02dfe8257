package dev.rekindle.engine;

import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.query.CacheKey;
import org.jspecify.annotations.Nullable;

/**
 * What came of warming a query.
 *
 * @param token of the result that was made or found
 * @param sourceNanos zero unless the query ran to its end
 */
public record Warmed(Kind kind, CacheKey key, @Nullable FillToken token, long sourceNanos) {
    public enum Kind {
        FILLED,
        CACHED,
        /** It is on its way, or nothing can be cached now. */
        DEFERRED,
        UNCACHEABLE
    }
}
