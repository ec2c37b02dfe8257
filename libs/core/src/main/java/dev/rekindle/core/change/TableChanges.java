package dev.rekindle.core.change;

import dev.rekindle.core.footprint.TableName;
import java.util.List;

/**
 * What one transaction did to one table. Each change is among the rows or is covered by a summary.
 *
 * @param table the one that holds the rows: a partition, not its parent
 */
public record TableChanges(TableName table, List<RowChange> rows, List<ChangeSummary> summaries) {
    public TableChanges {
        rows = List.copyOf(rows);
        summaries = List.copyOf(summaries);
    }

    public static TableChanges unknown(TableName table) {
        return new TableChanges(table, List.of(), List.of(ChangeSummary.ANYTHING));
    }
}
