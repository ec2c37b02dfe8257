package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;

import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.core.tracking.QuietHours;
import dev.rekindle.core.tracking.WallTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a source is warmed. {@code docs/warming.md} describes each field.
 *
 * @param at as {@link WallTime} reads them
 */
public record WarmingSpec(
        @Nullable Duration timePerHour,
        @Nullable Duration every,
        List<String> at,
        @Nullable String zone) {
    public static final WarmingSpec NONE = new WarmingSpec(null, null, List.of(), null);

    private static final int MAX_TIMES = 100;

    public boolean isScheduled() {
        return every != null || !at.isEmpty();
    }

    /** It must be scheduled. */
    public Instant nextAfter(Instant moment) {
        return Stream.concat(
                        Stream.ofNullable(every).map(moment::plus),
                        at.stream().map(time -> WallTime.parse(time).nextAfter(moment)))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    void check() {
        SourceSpec.requireLength("warming.timePerHour", timePerHour, Duration.ZERO);
        SourceSpec.requireLength("warming.every", every, Duration.ofSeconds(1));
        require(
                zone == null || QuietHours.zoneNamed(zone).isPresent(),
                "warming.zone",
                "must be a zone such as UTC or Europe/Berlin");
        require(at.size() <= MAX_TIMES, "warming.at", "may have up to 100 entries");
        for (int i = 0; i < at.size(); i++) {
            try {
                WallTime.parse(at.get(i));
            } catch (IllegalArgumentException e) {
                throw new InvalidFieldException("warming.at[%d]".formatted(i), String.valueOf(e.getMessage()));
            }
        }
    }
}
