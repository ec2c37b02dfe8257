package dev.rekindle.core.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class WallTimeTest {
    @Test
    void itKeepsToTheWallClockAcrossSummerTime() {
        assertThat(WallTime.parse("mon-fri 7:30 Europe/Berlin").nextAfter(Instant.parse("2026-03-27T06:30:00Z")))
                .isEqualTo("2026-03-30T05:30:00Z");
        assertThat(WallTime.parse("02:30 Europe/Berlin").nextAfter(Instant.parse("2026-03-28T12:00:00Z")))
                .isEqualTo("2026-03-29T01:30:00Z");
    }

    @Test
    void aMissingTimeOrZoneIsNamed() {
        assertThatThrownBy(() -> WallTime.parse("Mon UTC")).hasMessageContaining("a time and a zone");
        assertThatThrownBy(() -> WallTime.parse("07:30 Berlin")).hasMessageContaining("zone");
    }
}
