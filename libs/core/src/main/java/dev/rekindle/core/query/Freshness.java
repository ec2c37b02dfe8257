package dev.rekindle.core.query;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.time.Duration;

/**
 * How fresh a caller needs the answer to be.
 *
 * @param strict it must hold every commit that finished before the request arrived
 * @param maxStale it may have been out of date for this long
 * @param mode unless it is on, the answer comes from the source
 */
public record Freshness(boolean strict, Duration maxStale, Mode mode) {
    private static final Duration ANY_AGE = Duration.ofDays(365);

    public static final Freshness BOUNDED = new Freshness(false, Duration.ZERO);
    public static final Freshness STRICT = new Freshness(true, Duration.ZERO);

    public static final Freshness BYPASS = new Freshness(false, Duration.ZERO, Mode.OFF);
    public static final Freshness SHADOW = new Freshness(false, Duration.ZERO, Mode.SHADOW);

    public Freshness(boolean strict, Duration maxStale) {
        this(strict, maxStale, Mode.ON);
    }

    public Freshness {
        if (strict && !maxStale.isZero()) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST, "A read cannot both be strict and accept max-stale: choose one.");
        }
        maxStale = maxStale.compareTo(ANY_AGE) > 0 ? ANY_AGE : maxStale;
    }
}
