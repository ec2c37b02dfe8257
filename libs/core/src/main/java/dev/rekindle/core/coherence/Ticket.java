package dev.rekindle.core.coherence;

import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.CacheKey;

/**
 * Asks the matcher to watch over a fill.
 *
 * @param progress the filling node's, before the query started. Whatever was matched by then is in the result.
 * @param snapshot so is whatever this sees
 */
public record Ticket(CacheKey key, FillToken token, Footprint footprint, Progress progress, Snapshot snapshot) {
    public Ticket with(Footprint other) {
        return new Ticket(key, token, other, progress, snapshot);
    }
}
