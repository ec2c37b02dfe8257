package dev.rekindle.catalog;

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
        @Nullable Boolean auditReads) {
    public static final Properties NONE = new Properties(null, null, null, null, null);

    public enum Consistency {
        BOUNDED,
        STRICT
    }
}
