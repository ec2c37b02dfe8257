package dev.rekindle.core.coherence;

import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.CacheKey;
import org.jspecify.annotations.Nullable;

/**
 * A change in a ticket's standing. A ticket only ever moves down the list of statuses.
 *
 * @param freshAt for an outdated ticket, the position of the last heartbeat that its result is known to cover
 * @param expiresAt as {@link Footprint#expiresAt}; each node applies it for itself
 * @param cause what ended its freshness, in the first verdict since
 * @param origin while the ticket stands, if its source is not streamed
 */
public record Verdict(
        CacheKey key,
        FillToken token,
        Status status,
        long freshAt,
        long expiresAt,
        @Nullable Drop cause,
        @Nullable Origin origin) {
    /** Before every heartbeat, so that no stated age is enough. */
    public static final long NEVER_FRESH = 0;

    public Verdict(CacheKey key, FillToken token, Status status, long freshAt, long expiresAt, @Nullable Drop cause) {
        this(key, token, status, freshAt, expiresAt, cause, null);
    }

    public Verdict(CacheKey key, FillToken token, Status status, long freshAt) {
        this(key, token, status, freshAt, Footprint.NEVER_EXPIRES, null);
    }

    public enum Status {
        /** Checked against every change since its snapshot, and watched from here on. */
        ADMITTED,
        /** Its data has changed. Only a caller who accepts its age may have it. */
        OUTDATED,
        /** Nobody may have it. */
        REVOKED,
        /** Nobody may have it, and there is no call to fill it again. */
        RELEASED
    }
}
