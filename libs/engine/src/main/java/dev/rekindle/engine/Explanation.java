package dev.rekindle.engine;

import dev.rekindle.core.coherence.Drop;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Cacheability;
import org.jspecify.annotations.Nullable;

/**
 * How the cache treats a query.
 *
 * @param cached a fresh result is there now
 * @param bypass why it would run uncached, if it would
 * @param footprint what a result would depend on if it were filled now
 * @param lastDrop what last dropped its result, if this node has heard of that
 */
public record Explanation(
        CacheKey key,
        boolean cached,
        boolean streamed,
        Cacheability.@Nullable Bypass bypass,
        @Nullable Footprint footprint,
        @Nullable Drop lastDrop) {}
