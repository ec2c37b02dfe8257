package dev.rekindle.core.footprint;

import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.change.RowChange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Finds exactly the footprints that {@link TableRead#mayBeAffectedBy} would. A row costs what the conditions that it
 * satisfies cost, however many others there are. A summary tries each distinct condition that it reaches, but stands for
 * hundreds of rows at least. Not thread-safe.
 */
public final class FootprintIndex<T> {
    private final Map<TableName, Table<T>> tables = new HashMap<>();

    private record Table<T>(Set<T> readers, FilterTree<T> filters) {}

    /** An owner has one footprint at a time. */
    public void add(T owner, Footprint footprint) {
        for (TableRead read : footprint.reads()) {
            Table<T> table =
                    tables.computeIfAbsent(read.table(), unused -> new Table<>(new HashSet<>(), new FilterTree<>()));
            table.readers().add(owner);
            table.filters().add(read, owner);
        }
    }

    public void remove(T owner, Footprint footprint) {
        for (TableRead read : footprint.reads()) {
            tables.computeIfPresent(read.table(), (unused, table) -> {
                table.readers().remove(owner);
                table.filters().remove(read, owner);
                return table.readers().isEmpty() ? null : table;
            });
        }
    }

    public Set<T> mayBeAffectedBy(TableName name, RowChange row) {
        Set<T> found = new HashSet<>();
        Table<T> table = tables.get(name);
        if (table == null) {
            return found;
        }
        switch (row.kind()) {
            case INSERT -> table.filters().collect(row.after(), null, found);
            case DELETE -> table.filters().collect(row.before(), null, found);
            case TRUNCATE -> found.addAll(table.readers());
            case UPDATE -> {
                table.filters().collect(row.after(), row.changed(), found);
                if (!row.before().equals(row.after())) {
                    table.filters().collect(row.before(), row.changed(), found);
                }
            }
        }
        return found;
    }

    public Set<T> mayBeAffectedBy(TableName name, ChangeSummary summary) {
        Set<T> found = new HashSet<>();
        Table<T> table = tables.get(name);
        if (table != null) {
            table.filters().collect(summary, found);
        }
        return found;
    }
}
