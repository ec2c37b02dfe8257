package dev.rekindle.core.footprint;

import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Times;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a query can tell of a column's value, if it only tests it or rounds it: whether it is NULL, which of some
 * domains it is in, and its day or month. An update between values that agree in those changes nothing.
 */
public record Grain(ValueType type, List<Domain> tests, Period period) {
    /** From the coarsest. Only a {@link ValueType#LOCAL_TIME} has one. */
    public enum Period {
        NONE,
        MONTH,
        DAY
    }

    public Grain {
        tests = List.copyOf(tests);
    }

    /** A value that is missing or cannot be read may be anything. */
    boolean maySeparate(String column, Map<String, @Nullable String> before, Map<String, @Nullable String> after) {
        String oldText = before.get(column);
        String newText = after.get(column);
        if (oldText == null || newText == null) {
            return true;
        }
        if (tests.isEmpty() && period == Period.NONE) {
            return false;
        }
        Value one = type.parse(oldText);
        Value other = type.parse(newText);
        return one == null
                || other == null
                || tests.stream().anyMatch(test -> test.contains(one) != test.contains(other))
                || (period != Period.NONE
                        && !(one.finite() && other.finite() && startOf(one).equals(startOf(other))));
    }

    private LocalDate startOf(Value time) {
        LocalDate day = Times.timeOf(time).toLocalDate();
        return period == Period.MONTH ? day.withDayOfMonth(1) : day;
    }
}
