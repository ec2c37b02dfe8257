package dev.rekindle.datasets;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The least and the greatest of a column's values in some rows, as text. It has neither if all are NULL. */
public record Bounds(@Nullable String min, @Nullable String max, boolean nulls) {
    private static final int LONGEST = 256;

    /** Of DuckDB's text for the two. Empty if they say nothing for certain. */
    static Optional<Bounds> of(ValueType type, @Nullable String min, @Nullable String max, long rows, long nulls) {
        if (rows == nulls) {
            return Optional.of(new Bounds(null, null, true));
        }
        Value low = read(type, min);
        Value high = read(type, max);
        return low == null || high == null
                ? Optional.empty()
                : Optional.of(new Bounds(type.format(low), type.format(high), nulls > 0));
    }

    /** The domains of those columns that have bounds. */
    public static Map<String, Domain> domains(TableShape shape, Map<String, Bounds> bounds) {
        Map<String, Domain> domains = new HashMap<>();
        for (TableShape.Field column : shape.columns()) {
            Bounds known = bounds.get(column.name());
            ValueType type = column.type().valueType();
            if (known != null && type != null) {
                domains.put(column.name(), known.domain(type));
            }
        }
        return domains;
    }

    /** Stands for any rows within the bounds. */
    public static ChangeSummary summary(TableShape shape, Map<String, Bounds> bounds) {
        return new ChangeSummary(domains(shape, bounds), null);
    }

    /** Whether one row could lie in both. A column that either leaves out may hold anything. */
    static boolean mayMeet(Map<String, Domain> some, Map<String, Domain> others) {
        return some.entrySet().stream().allMatch(column -> {
            Domain other = others.get(column.getKey());
            return other == null || other.mayOverlap(column.getValue());
        });
    }

    /** Bounds that hold all of the parts. */
    static Map<String, Bounds> around(TableShape shape, List<Map<String, Bounds>> parts) {
        Map<String, Domain> all = domains(shape, parts.get(0));
        for (Map<String, Bounds> part : parts) {
            Map<String, Domain> next = domains(shape, part);
            all.keySet().retainAll(next.keySet());
            all.replaceAll((name, domain) ->
                    domain.union(requireNonNull(next.get(name))).span());
        }
        return Map.copyOf(Maps.transformValues(all, Bounds::ofSpan));
    }

    Domain domain(ValueType type) {
        return min == null || max == null
                ? Domain.onlyNull(type)
                : new Domain(type, List.of(new Range(type.parse(min), true, type.parse(max), true)), nulls);
    }

    private static Bounds ofSpan(Domain span) {
        if (span.ranges().isEmpty()) {
            return new Bounds(null, null, true);
        }
        Range range = span.ranges().get(0);
        return new Bounds(
                span.type().format(requireNonNull(range.low())),
                span.type().format(requireNonNull(range.high())),
                span.nullable());
    }

    private static @Nullable Value read(ValueType type, @Nullable String text) {
        if (text == null || text.length() > LONGEST) {
            return null;
        }
        // Parquet's statistics spell a boolean as a digit.
        return type.parse(
                type != ValueType.BOOLEAN ? text : text.replace('0', 'f').replace('1', 't'));
    }
}
