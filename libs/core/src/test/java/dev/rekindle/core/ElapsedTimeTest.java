package dev.rekindle.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ElapsedTimeTest {
    private final ManualTicker monotonic = new ManualTicker();
    private final ManualTicker wall = new ManualTicker();
    private final ElapsedTime time = new ElapsedTime(monotonic, wall);

    @Test
    void countsASuspendThatTheMonotonicClockMissed() {
        wall.advance(Duration.ofHours(1));
        assertThat(Duration.ofNanos(time.read())).hasHours(1);
    }

    @Test
    void ignoresAWallClockThatIsSetBack() {
        monotonic.advance(Duration.ofSeconds(5));
        wall.advance(Duration.ofHours(-1));
        assertThat(Duration.ofNanos(time.read())).hasSeconds(5);
    }
}
