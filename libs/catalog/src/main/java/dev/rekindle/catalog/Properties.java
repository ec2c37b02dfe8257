package dev.rekindle.catalog;

import dev.rekindle.core.tracking.Timing;
import java.time.Duration;
import java.util.Objects;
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
        @Nullable Duration idleAfter,
        @Nullable Admission admission,
        @Nullable Duration admitAbove) {
    public static final Properties NONE = new Properties(null, null, null, null, null, null, null, null, null, null);

    private static final Duration USUAL_THRESHOLD = Duration.ofMillis(100);

    /** Which results are stored. */
    public enum Admission {
        NONE,
        ALL,
        /** Those that the source took at least {@code admitAbove} for. */
        AUTO
    }

    /** A result that the source took less than this for is not stored. */
    public Duration threshold() {
        return admission == Admission.AUTO ? Objects.requireNonNullElse(admitAbove, USUAL_THRESHOLD) : Duration.ZERO;
    }

    public Timing timing() {
        return new Timing(refreshEvery, maxAge, idleAfter);
    }

    public enum Consistency {
        BOUNDED,
        STRICT
    }
}
