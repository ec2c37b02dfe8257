package dev.rekindle.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.rekindle.core.value.ValueType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the watched columns from the old and the new row of one Debezium event. */
final class RowImages {
    private final Map<String, ValueType> watched;
    private final @Nullable RowSchema schema;
    private final Cells cells;
    private final Set<String> mayBeNull = new HashSet<>();

    RowImages(Map<String, ValueType> watched, @Nullable RowSchema schema, Cells cells) {
        this.watched = watched;
        this.schema = schema;
        this.cells = cells;
    }

    /** Among the columns taken so far, those whose value may be a default that was written for NULL. */
    Set<String> mayBeNull() {
        return mayBeNull;
    }

    Map<String, @Nullable String> whole(JsonNode row) {
        Map<String, @Nullable String> values = new HashMap<>();
        watched.forEach((name, scale) -> {
            String field = fieldFor(name, row);
            JsonNode value = row.path(field);
            RowSchema.Column column = columnOf(field);
            String text = cells.text(value, scale, column);
            if (text != null && column != null && mayBeZeroDate(text, scale, column)) {
                return;
            }
            if (text != null || (value.isNull() && cells.meansNull(scale, column))) {
                values.put(name, text);
            }
            if (text != null && (column == null || (column.optional() && mayBeDefault(text, scale, column)))) {
                mayBeNull.add(name);
            }
        });
        return values;
    }

    /**
     * For an old row of which the log may hold only some columns. The rest are null, fillers or defaults. Without a
     * schema the defaults are not known, so only the columns of the record's key count.
     */
    Map<String, @Nullable String> partial(JsonNode row, Supplier<JsonNode> key) {
        Map<String, @Nullable String> values = new HashMap<>();
        watched.forEach((name, scale) -> {
            String field = fieldFor(name, row);
            RowSchema.Column column = columnOf(field);
            String text = cells.text(row.path(field), scale, column);
            if (text != null
                    && !Cells.isFiller(text, scale)
                    && (column == null ? key.get().has(field) : !mayBeDefault(text, scale, column))) {
                values.put(name, text);
            }
        });
        return values;
    }

    private RowSchema.@Nullable Column columnOf(String field) {
        return schema == null ? null : schema.columns().get(field);
    }

    /** A zero date becomes a null, and that the column's default. It is neither, and comes before every other date. */
    private boolean mayBeZeroDate(String text, ValueType scale, RowSchema.Column column) {
        return cells.binlog()
                && (scale == ValueType.LOCAL_TIME || scale == ValueType.INSTANT)
                && column.fallback() != null
                && text.equals(cells.text(column.fallback(), scale, column));
    }

    private boolean mayBeDefault(String text, ValueType scale, RowSchema.Column column) {
        if (column.fallback() == null) {
            return false;
        }
        String fallback = cells.text(column.fallback(), scale, column);
        return fallback == null || Objects.equals(scale.parse(fallback), scale.parse(text));
    }

    /** The column's own name, unless the row has just one other spelling of it. */
    private static String fieldFor(String column, JsonNode row) {
        if (row.has(column)) {
            return column;
        }
        List<String> spellings = Streams.stream(row.fieldNames())
                .filter(column::equalsIgnoreCase)
                .toList();
        return spellings.size() == 1 ? spellings.get(0) : column;
    }
}
