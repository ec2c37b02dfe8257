package dev.rekindle.core.tracking;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * A {@link Timing} with nothing left open.
 *
 * @param refreshEvery always short of the maximum age, so that a refresh has time to finish
 */
public record Schedule(Duration refreshEvery, Duration maxAge, Duration idleAfter) {
    static final Duration DEFAULT_REFRESH = Duration.ofMinutes(15);
    static final Duration DEFAULT_IDLE = Duration.ofMinutes(20);
    static final Duration LEAST_DEFAULT_AGE = Duration.ofMinutes(1);

    private static final Duration LONGEST_REPORT_PAUSE = Duration.ofSeconds(10);

    /** A node reports that a result is being read at most this often. */
    public Duration reportPause() {
        return Comparators.min(Duration.ofMillis(idleAfter.toMillis() / 10), LONGEST_REPORT_PAUSE);
    }
}
