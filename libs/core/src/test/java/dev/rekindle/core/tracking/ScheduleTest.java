package dev.rekindle.core.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void theDefaultsLeaveTimeForARefreshToFail() {
        assertThat(schedule(Tracking.Kind.TIMER, Timing.NONE, Timing.NONE, false))
                .isEqualTo(new Schedule(minutes(15), minutes(30), minutes(20)));
        assertThat(schedule(Tracking.Kind.TIMER, Timing.NONE, new Timing(Duration.ZERO, null, null), false))
                .isEqualTo(new Schedule(Duration.ZERO, minutes(1), minutes(20)));
    }

    @Test
    void aShortAgeBringsAnInheritedRefreshForward() {
        Timing source = new Timing(HOUR, null, HOUR);
        assertThat(schedule(Tracking.Kind.TIMER, source, new Timing(null, minutes(4), null), false))
                .isEqualTo(new Schedule(minutes(3), minutes(4), HOUR));
    }

    @Test
    void aLongAgeSlowsRefreshingOnlyWhereChangesAreReported() {
        Timing source = new Timing(null, Duration.ofHours(4), null);
        assertThat(schedule(Tracking.Kind.TIMER, source, Timing.NONE, false).refreshEvery())
                .hasMinutes(15);
        assertThat(schedule(Tracking.Kind.PROBE, source, Timing.NONE, false).refreshEvery())
                .hasHours(3);
    }

    @Test
    void nothingLetsAGuardedResultOutliveItsSourcesAge() {
        Timing source = new Timing(null, minutes(4), null);
        Timing query = new Timing(null, HOUR, null);
        assertThat(schedule(Tracking.Kind.EVENTS, source, query, false).maxAge())
                .isEqualTo(HOUR);
        assertThat(schedule(Tracking.Kind.EVENTS, source, query, true))
                .isEqualTo(new Schedule(minutes(3), minutes(4), minutes(20)));
    }

    private static Schedule schedule(Tracking.Kind kind, Timing source, Timing asked, boolean guarded) {
        return new Tracking(kind, source, List.of(), List.of()).schedule(asked, guarded);
    }

    private static Duration minutes(int count) {
        return Duration.ofMinutes(count);
    }
}
