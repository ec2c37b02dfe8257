package dev.rekindle.core.change;

import com.google.common.collect.Sets;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.WatchedColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an outside producer says of one table.
 *
 * @param table as the producer spells it, which {@link TableName#mayMean} allows for
 * @param rows with none, any may have changed
 * @param mayBeNull the columns whose values may stand for NULL
 */
public record ReportedRows(TableName table, List<RowChange> rows, Set<String> mayBeNull) {
    /** Each such column doubles the rows to match. */
    private static final int MAX_DOUBLED = 3;

    public ReportedRows {
        rows = List.copyOf(rows);
        mayBeNull = Set.copyOf(mayBeNull);
    }

    /** As a transaction that no snapshot has seen, for the footprints that watch these columns. */
    public static Transaction spelledFor(WatchedColumns watched, List<ReportedRows> reports) {
        List<TableChanges> changes = new ArrayList<>();
        for (ReportedRows report : reports) {
            List<TableName> meant = watched.meantBy(report.table);
            meant.forEach(table -> changes.add(report.as(table, watched.matchingNullIn(table))));
            if (meant.isEmpty()) {
                changes.add(TableChanges.unknown(report.table));
            }
        }
        return Transaction.reported(changes, false);
    }

    private TableChanges as(TableName name, Set<String> matchingNull) {
        if (rows.isEmpty()) {
            return TableChanges.unknown(name);
        }
        List<RowChange> possible = rows;
        int doubled = 0;
        for (String column : Sets.intersection(mayBeNull, matchingNull)) {
            possible = doubled++ < MAX_DOUBLED
                    ? Stream.concat(possible.stream(), altered(possible, values -> values.replace(column, null)))
                            .toList()
                    : altered(possible, values -> values.remove(column)).toList();
        }
        return new TableChanges(name, possible, List.of());
    }

    private static Stream<RowChange> altered(List<RowChange> rows, Consumer<Map<String, @Nullable String>> edit) {
        return rows.stream().map(row -> {
            Map<String, @Nullable String> before = new HashMap<>(row.before());
            Map<String, @Nullable String> after = new HashMap<>(row.after());
            edit.accept(before);
            edit.accept(after);
            return new RowChange(row.kind(), before, after, null);
        });
    }
}
