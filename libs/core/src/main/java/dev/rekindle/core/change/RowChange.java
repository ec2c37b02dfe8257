package dev.rekindle.core.change;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one row. Values are the source's text by column name. A null value is NULL, and an absent column is
 * unknown. The maps are not copied, since there is one for every row: whoever passes one must leave it alone.
 *
 * @param before the old row of an update or a delete
 * @param after the new row of an insert or an update
 * @param changed for an update, every column whose value may differ, also those left out of the maps; null if unknown
 * @param times to how many rows of a streamed transaction, which may differ in the columns that are left out
 */
public record RowChange(
        Kind kind,
        Map<String, @Nullable String> before,
        Map<String, @Nullable String> after,
        @Nullable Set<String> changed,
        int times) {
    public static final RowChange TRUNCATE = new RowChange(Kind.TRUNCATE, Map.of(), Map.of(), null);

    public enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        TRUNCATE
    }

    public RowChange {
        before = Collections.unmodifiableMap(before);
        after = Collections.unmodifiableMap(after);
        changed = kind == Kind.UPDATE && changed != null ? Set.copyOf(changed) : null;
        times = Math.max(1, times);
    }

    public RowChange(
            Kind kind,
            Map<String, @Nullable String> before,
            Map<String, @Nullable String> after,
            @Nullable Set<String> changed) {
        this(kind, before, after, changed, 1);
    }

    public static RowChange insert(Map<String, @Nullable String> row) {
        return new RowChange(Kind.INSERT, Map.of(), row, null);
    }

    public static RowChange update(
            Map<String, @Nullable String> before, Map<String, @Nullable String> after, @Nullable Set<String> changed) {
        return new RowChange(Kind.UPDATE, before, after, changed);
    }

    public static RowChange delete(Map<String, @Nullable String> row) {
        return new RowChange(Kind.DELETE, row, Map.of(), null);
    }

    /** Row values stay out of logs. */
    @Override
    public String toString() {
        return kind.toString();
    }
}
