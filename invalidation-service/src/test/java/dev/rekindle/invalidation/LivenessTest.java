package dev.rekindle.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.rekindle.core.event.Event;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LivenessTest {
    private long millis = 1_000_000;
    private final Liveness liveness = new Liveness(
            "on beats",
            Duration.ofSeconds(10),
            new Ticker() {
                @Override
                public long read() {
                    return millis * 1_000_000;
                }
            },
            () -> Instant.ofEpochMilli(millis));

    @Test
    void aHeartbeatCountsFromWhenItWasSent() {
        assertThat(liveness.silence()).isPresent();
        beat(millis - 8_000);
        assertThat(liveness.silence()).isEmpty();

        millis += 3_000;
        assertThat(liveness.silence().orElseThrow()).contains("No heartbeat");
        beat(millis - 11_500);
        assertThat(liveness.silence().orElseThrow()).contains("behind");
    }

    @Test
    void oneFromAClockThatIsAheadCountsOnceAndFromItsArrival() {
        long ahead = millis + 3_600_000;
        beat(ahead);
        millis += 11_000;
        beat(ahead);

        assertThat(liveness.silence()).isPresent();
    }

    @Test
    void aLateEventCountsUntilAWholeIntervalHasHadNone() {
        liveness.heard(new Event.ProducerHeard("shop", 0, 9_000));
        assertThat(liveness.backlog()).isEmpty();

        liveness.heard(new Event.ProducerHeard("shop", millis, 60_000));
        beat(++millis);
        assertThat(liveness.backlog()).isPresent();
        beat(++millis);
        assertThat(liveness.backlog()).isEmpty();
    }

    private void beat(long sentAt) {
        liveness.heard(new Event.ProducerHeard("shop", sentAt, 0));
    }
}
