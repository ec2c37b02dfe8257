package dev.rekindle.core.tracking;

import java.time.Duration;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one level of definitions says about the results of a source that is not streamed. Null leaves it to the next.
 *
 * @param refreshEvery zero means as continuously as the source's budget allows
 * @param maxAge no result is served later than this after its query began
 * @param idleAfter a result that nobody has read for this long is dropped
 */
public record Timing(
        @Nullable Duration refreshEvery,
        @Nullable Duration maxAge,
        @Nullable Duration idleAfter) {
    public static final Timing NONE = new Timing(null, null, null);

    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofDays(365);

    public Timing over(Timing fallback) {
        return new Timing(
                refreshEvery == null ? fallback.refreshEvery : refreshEvery,
                maxAge == null ? fallback.maxAge : maxAge,
                idleAfter == null ? fallback.idleAfter : idleAfter);
    }

    /** Tells {@code refusal} the name of each field that is out of range, and what it must be. */
    public void check(BiConsumer<String, String> refusal) {
        check("refreshEvery", refreshEvery, Duration.ZERO, refusal);
        check("maxAge", maxAge, SHORTEST, refusal);
        check("idleAfter", idleAfter, SHORTEST, refusal);
        if (refreshEvery != null && maxAge != null && maxAge.compareTo(refreshEvery) < 0) {
            refusal.accept("maxAge", "must not be shorter than the time between refreshes");
        }
    }

    private static void check(
            String field, @Nullable Duration given, Duration least, BiConsumer<String, String> refusal) {
        if (given != null && (given.compareTo(least) < 0 || given.compareTo(LONGEST) > 0)) {
            refusal.accept(field, "must be between %ds and 365d".formatted(least.toSeconds()));
        }
    }
}
