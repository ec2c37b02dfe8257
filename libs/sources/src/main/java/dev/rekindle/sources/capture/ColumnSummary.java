package dev.rekindle.sources.capture;

import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The values that one column has in many rows: each of them while they are few, and then the least and greatest. */
final class ColumnSummary {
    private static final int MAX_POINTS = 128;

    private final ValueType type;
    private final NavigableSet<Value> values = new TreeSet<>();
    private boolean spanning;
    private boolean nullable;
    private long size;

    ColumnSummary(ValueType type) {
        this.type = type;
    }

    /** Returns false if the text has no place on the scale, after which this summary is of no use. */
    boolean add(@Nullable String text) {
        if (text == null) {
            nullable = true;
            return true;
        }
        Value value = type.parse(text);
        if (value != null && values.add(value)) {
            size += Sizes.of(value);
            if (spanning || values.size() > MAX_POINTS) {
                span();
            }
        }
        return value != null;
    }

    void span() {
        spanning = true;
        while (values.size() > 2) {
            Value inner = values.higher(values.first());
            values.remove(inner);
            size -= Sizes.of(inner);
        }
    }

    long size() {
        return Sizes.OBJECT + size;
    }

    Domain domain() {
        Domain domain = spanning && !values.isEmpty()
                ? Domain.of(type, new Range(values.first(), true, values.last(), true))
                : Domain.of(type, values);
        return domain.withNull(nullable);
    }
}
