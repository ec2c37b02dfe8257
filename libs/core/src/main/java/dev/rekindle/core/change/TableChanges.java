package dev.rekindle.core.change;

import dev.rekindle.core.footprint.TableName;
import java.util.List;

/**
 * What one transaction did to one table. Each change is among the rows or is covered by a summary.
 *
 * @param table the one that holds the rows: a partition, not its parent
 * @param oldRowsWithheld it updated or deleted rows, and the source logs no more of this table's old rows than a key,
 *     although it could
 */
public record TableChanges(
        TableName table, List<RowChange> rows, List<ChangeSummary> summaries, boolean oldRowsWithheld) {
    public TableChanges {
        rows = List.copyOf(rows);
        summaries = List.copyOf(summaries);
    }

    public TableChanges(TableName table, List<RowChange> rows, List<ChangeSummary> summaries) {
        this(table, rows, summaries, false);
    }

    public static TableChanges unknown(TableName table) {
        return new TableChanges(table, List.of(), List.of(ChangeSummary.ANYTHING));
    }
}
