package dev.rekindle.core.query;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.time.Duration;

/**
 * How fresh a caller needs the answer to be.
 *
 * @param strict it must hold every commit that finished before the request arrived
 * @param maxStale it may have been out of date for this long
 * @param bypass it must come from the source, and is not stored
 */
public record Freshness(boolean strict, Duration maxStale, boolean bypass) {
    private static final Duration ANY_AGE = Duration.ofDays(365);

    public static final Freshness BOUNDED = new Freshness(false, Duration.ZERO);
    public static final Freshness STRICT = new Freshness(true, Duration.ZERO);

    public static final Freshness BYPASS = new Freshness(false, Duration.ZERO, true);

    public Freshness(boolean strict, Duration maxStale) {
        this(strict, maxStale, false);
    }

    public Freshness {
        if (strict && !maxStale.isZero()) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST, "A read cannot both be strict and accept max-stale: choose one.");
        }
        maxStale = maxStale.compareTo(ANY_AGE) > 0 ? ANY_AGE : maxStale;
    }
}
