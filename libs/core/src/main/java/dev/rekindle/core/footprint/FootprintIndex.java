package dev.rekindle.core.footprint;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.change.RowChange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds exactly the footprints that {@link TableRead#mayBeAffectedBy} would. A row costs what the conditions that it
 * satisfies cost, however many others there are. A summary tries each distinct condition that it reaches, but stands for
 * hundreds of rows at least. Not thread-safe.
 */
public final class FootprintIndex<T> {
    private final Map<TableName, Table<T>> tables = new HashMap<>();

    private static final class Table<T> {
        final Set<T> readers = new HashSet<>();
        final FilterTree<T> filters = new FilterTree<>();
        /** Once for each read of a column, where an empty one stands for a read of anything. */
        final Multiset<Optional<String>> columns = HashMultiset.create();

        /** The trie knows only columns and domains, so what it finds for these owners is tried again. */
        final Map<T, List<TableRead>> fine = new HashMap<>();

        /** Spares an update of columns that nothing reads the search of the filters. */
        boolean readsAnyOf(@Nullable Set<String> changed) {
            return changed == null
                    || columns.contains(Optional.<String>empty())
                    || changed.stream().map(Optional::of).anyMatch(columns::contains);
        }
    }

    /** An owner has one footprint at a time. */
    public void add(T owner, Footprint footprint) {
        for (TableRead read : footprint.reads()) {
            Table<T> table = tables.computeIfAbsent(read.table(), unused -> new Table<>());
            table.readers.add(owner);
            table.filters.add(read, owner);
            table.columns.addAll(columnsOf(read));
            if (read.hasFineConditions()) {
                table.fine.computeIfAbsent(owner, unused -> readsOf(read.table(), footprint));
            }
        }
    }

    /** Once for each {@link #add}. */
    public void remove(T owner, Footprint footprint) {
        for (TableRead read : footprint.reads()) {
            tables.computeIfPresent(read.table(), (unused, table) -> {
                table.readers.remove(owner);
                table.fine.remove(owner);
                table.filters.remove(read, owner);
                columnsOf(read).forEach(table.columns::remove);
                return table.readers.isEmpty() ? null : table;
            });
        }
    }

    public Set<T> mayBeAffectedBy(TableName name, RowChange row) {
        Set<T> found = new HashSet<>();
        Table<T> table = tables.get(name);
        if (table == null || !table.readsAnyOf(row.changed())) {
            return found;
        }
        switch (row.kind()) {
            case INSERT -> table.filters.collect(row.after(), null, found);
            case DELETE -> table.filters.collect(row.before(), null, found);
            case TRUNCATE -> found.addAll(table.readers);
            case UPDATE -> {
                table.filters.collect(row.after(), row.changed(), found);
                if (!row.before().equals(row.after())) {
                    table.filters.collect(row.before(), row.changed(), found);
                }
            }
        }
        if (!found.isEmpty() && !table.fine.isEmpty()) {
            found.removeIf(owner -> {
                List<TableRead> reads = table.fine.get(owner);
                return reads != null && reads.stream().noneMatch(read -> read.mayBeAffectedBy(row));
            });
        }
        return found;
    }

    public Set<T> mayBeAffectedBy(TableName name, ChangeSummary summary) {
        Set<T> found = new HashSet<>();
        Table<T> table = tables.get(name);
        if (table != null) {
            table.filters.collect(summary, found);
        }
        return found;
    }

    private static List<TableRead> readsOf(TableName table, Footprint footprint) {
        return footprint.reads().stream()
                .filter(read -> read.table().equals(table))
                .toList();
    }

    private static List<Optional<String>> columnsOf(TableRead read) {
        return read.columns() == null
                ? List.of(Optional.empty())
                : read.columns().stream().map(Optional::of).toList();
    }
}
