package dev.rekindle.catalog;

import dev.rekindle.core.tracking.Timing;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How reads are served. What an entity leaves null comes from its folders, and then from its source.
 *
 * @param maxStale the age at which a result that is out of date is still served
 * @param auditReads if it is true at any level, every read is audited
 */
public record Properties(
        @Nullable Boolean cache,
        @Nullable Duration maxStale,
        @Nullable Consistency consistency,
        @Nullable Boolean warm,
        @Nullable Boolean auditReads,
        @Nullable Duration refreshEvery,
        @Nullable Duration maxAge,
        @Nullable Duration idleAfter) {
    public static final Properties NONE = new Properties(null, null, null, null, null, null, null, null);

    public Timing timing() {
        return new Timing(refreshEvery, maxAge, idleAfter);
    }

    public enum Consistency {
        BOUNDED,
        STRICT
    }
}
