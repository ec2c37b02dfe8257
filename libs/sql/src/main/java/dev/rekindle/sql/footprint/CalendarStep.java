package dev.rekindle.sql.footprint;

import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Times;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code date_trunc} or EXTRACT of a local time. */
enum CalendarStep implements Step {
    START_OF_MINUTE,
    START_OF_HOUR,
    START_OF_DAY,
    START_OF_WEEK,
    START_OF_MONTH,
    START_OF_QUARTER,
    START_OF_YEAR,
    YEAR,
    QUARTER,
    MONTH;

    /** Beyond this, a year is left unfollowed. */
    static final long MAX_YEAR = 200_000;

    static @Nullable CalendarStep truncatingTo(String unit) {
        return switch (unit) {
            case "minute" -> START_OF_MINUTE;
            case "hour" -> START_OF_HOUR;
            case "day" -> START_OF_DAY;
            case "week" -> START_OF_WEEK;
            case "month" -> START_OF_MONTH;
            case "quarter" -> START_OF_QUARTER;
            case "year" -> START_OF_YEAR;
            default -> null;
        };
    }

    static @Nullable CalendarStep extracting(String field) {
        return switch (field) {
            case "year" -> YEAR;
            case "quarter" -> QUARTER;
            case "month" -> MONTH;
            default -> null;
        };
    }

    /** Its values come round every year, so it narrows only what is already bounded. */
    boolean repeats() {
        return this == QUARTER || this == MONTH;
    }

    /** Not for a step that {@link #repeats}. */
    @Override
    public Domain inputsFor(Domain outputs, Zones zones) {
        List<Range> ranges = outputs.ranges().stream().map(this::inputsFor).toList();
        return new Domain(ValueType.LOCAL_TIME, ranges, outputs.nullable());
    }

    /** For a step that {@link #repeats}: the local times in these years whose outputs are in the domain. */
    Domain inputsFor(Domain outputs, int firstYear, int lastYear) {
        List<Range> ranges = new ArrayList<>();
        for (LocalDateTime month = startOf(firstYear); month.getYear() <= lastYear; month = month.plusMonths(1)) {
            if (outputs.contains(Value.of(this == MONTH ? month.getMonthValue() : (month.getMonthValue() + 2) / 3))) {
                ranges.add(new Range(Times.valueOf(month), true, Times.valueOf(month.plusMonths(1)), false));
            }
        }
        return new Domain(ValueType.LOCAL_TIME, ranges, false);
    }

    /** An infinite time is its own start, so such an end stays as it is. */
    private Range inputsFor(Range outputs) {
        Value low = outputs.low();
        Value high = outputs.high();
        boolean keepsLow = low == null || !low.finite();
        boolean keepsHigh = high == null || !high.finite();
        return new Range(
                low == null || keepsLow ? low : firstInput(low, outputs.lowIncluded()),
                !keepsLow || outputs.lowIncluded(),
                high == null || keepsHigh ? high : firstInput(high, !outputs.highIncluded()),
                keepsHigh && outputs.highIncluded());
    }

    /** The earliest input whose output is above this one, or equal to it if that will do. */
    private Value firstInput(Value output, boolean equalWillDo) {
        if (this == YEAR) {
            int year = (int) output.whole() + (equalWillDo ? 0 : 1);
            // EXTRACT has no year 0: its -1 is the calendar's 0.
            return Times.valueOf(startOf(year > 0 ? year : year + 1));
        }
        LocalDateTime time = Times.timeOf(output);
        LocalDateTime start = truncate(time);
        return equalWillDo && start.equals(time) ? output : Times.valueOf(advance(start));
    }

    private LocalDateTime truncate(LocalDateTime time) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        return switch (this) {
            case START_OF_MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
            case START_OF_HOUR -> time.truncatedTo(ChronoUnit.HOURS);
            case START_OF_WEEK -> day.with(DayOfWeek.MONDAY);
            case START_OF_MONTH -> day.withDayOfMonth(1);
            case START_OF_QUARTER -> day.withDayOfMonth(1).with(day.getMonth().firstMonthOfQuarter());
            case START_OF_YEAR -> day.withDayOfYear(1);
            default -> day;
        };
    }

    private LocalDateTime advance(LocalDateTime start) {
        return switch (this) {
            case START_OF_MINUTE -> start.plusMinutes(1);
            case START_OF_HOUR -> start.plusHours(1);
            case START_OF_WEEK -> start.plusWeeks(1);
            case START_OF_MONTH -> start.plusMonths(1);
            case START_OF_QUARTER -> start.plusMonths(3);
            case START_OF_YEAR -> start.plusYears(1);
            default -> start.plusDays(1);
        };
    }

    private static LocalDateTime startOf(int year) {
        return LocalDateTime.of(year, 1, 1, 0, 0);
    }
}
