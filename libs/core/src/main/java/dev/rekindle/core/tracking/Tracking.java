package dev.rekindle.core.tracking;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * How one source's changes are seen. A streamed source uses none of the rest.
 *
 * @param timing the source's own, under that of any folder or saved query
 */
public record Tracking(Kind kind, Timing timing, List<Probe> probes, List<QuietHours> quietHours) {
    public static final Tracking STREAM = new Tracking(Kind.STREAM, Timing.NONE, List.of(), List.of());

    public static final Tracking PUBLISHES = new Tracking(Kind.PUBLISHES, Timing.NONE, List.of(), List.of());

    /** Follows the reason why a source cannot be streamed. */
    public static final String ALTERNATIVES =
            "To cache it without a stream, set its tracking to events, probe or timer.";

    public enum Kind {
        STREAM,
        EVENTS,
        PROBE,
        TIMER,
        /** A dataset's, which no source can choose. */
        PUBLISHES
    }

    public Tracking {
        probes = List.copyOf(probes);
        quietHours = List.copyOf(quietHours);
    }

    /** Why a source that is not PostgreSQL is not cached until its tracking is chosen. */
    public static RekindleException notStreamable() {
        return new RekindleException(ErrorCode.UNSUPPORTED, "Only PostgreSQL can be streamed. " + ALTERNATIVES);
    }

    public boolean isStream() {
        return kind == Kind.STREAM;
    }

    /** Whether a heartbeat covers every commit before it. Results then keep to the staleness bound, and have no age. */
    public boolean seesEveryCommit() {
        return kind == Kind.STREAM || kind == Kind.PUBLISHES;
    }

    /** Whether Rekindle must now send the source nothing of its own. */
    public boolean isQuietAt(Instant now) {
        return !isStream() && quietHours.stream().anyMatch(hours -> hours.include(now));
    }

    /**
     * The times for one read.
     *
     * @param guardsAccess rules or row security shape the result, so nothing may let it grow older than its source allows
     */
    public Schedule schedule(Timing asked, boolean guardsAccess) {
        Timing given = asked.over(timing);
        Duration every = given.refreshEvery();
        Duration maxAge = given.maxAge();
        if (maxAge == null) {
            every = requireNonNullElse(every, Schedule.DEFAULT_REFRESH);
            maxAge = Comparators.max(every.multipliedBy(2), Schedule.LEAST_DEFAULT_AGE);
        } else if (every == null) {
            // Where changes are reported, refreshing serves only to keep the result within its age.
            every = kind == Kind.TIMER ? Schedule.DEFAULT_REFRESH : maxAge;
        }
        if (guardsAccess) {
            maxAge = Comparators.min(maxAge, schedule(Timing.NONE, false).maxAge());
        }
        return new Schedule(
                Comparators.min(every, Duration.ofMillis(maxAge.toMillis() * 3 / 4)),
                maxAge,
                requireNonNullElse(given.idleAfter(), Schedule.DEFAULT_IDLE));
    }
}
