package dev.rekindle.sources.capture;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.RowChange.Kind;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects what one transaction does to one table, in as much detail as there is room for. */
final class TableDraft {
    private final TableName table;
    private final Map<String, ValueType> columns;
    private final RowReader reader;
    private final Multiset<LoggedRow> rows = LinkedHashMultiset.create();
    private final Map<RowsSummary.Sort, RowsSummary> summaries = new LinkedHashMap<>();
    private Detail detail;
    private boolean truncated;
    private boolean needsOldRows;
    private long detailSize;

    private enum Detail {
        /** Each distinct row, and how often. Cut down to the watched columns, the rows of a large load are often few. */
        ROWS,
        /** For each column, its values or their range. */
        VALUES,
        /** For each column, the range alone. */
        RANGES,
        TABLE
    }

    /** {@code watched} is null if nothing reads the table, whose rows are then skipped. */
    TableDraft(TableName table, @Nullable Map<String, ValueType> watched, Spelling spelling) {
        this.table = table;
        this.columns = watched == null ? Map.of() : watched;
        this.reader = new RowReader(spelling, columns.keySet());
        this.detail = watched == null ? Detail.TABLE : Detail.ROWS;
    }

    TableName table() {
        return table;
    }

    void add(Function<RowReader, @Nullable LoggedRow> change) {
        if (!hasDetail()) {
            return;
        }
        LoggedRow row = change.apply(reader);
        if (row == null || row.kind() == Kind.TRUNCATE) {
            truncated = row != null;
            forgetDetail();
            return;
        }
        needsOldRows |= row.kind() != Kind.INSERT;
        if (detail != Detail.ROWS) {
            summarise(row);
            measureSummaries();
        } else if (rows.add(row, 1) == 0) {
            detailSize += row.size();
        }
    }

    boolean hasDetail() {
        return detail != Detail.TABLE;
    }

    long nameSize() {
        return Sizes.of(table);
    }

    long detailSize() {
        return detailSize;
    }

    /** Gives up one level of detail. */
    void widen() {
        if (detail == Detail.ROWS) {
            detail = Detail.VALUES;
            rows.elementSet().forEach(this::summarise);
            rows.clear();
        } else if (detail == Detail.VALUES) {
            detail = Detail.RANGES;
            summaries.values().forEach(RowsSummary::span);
        } else {
            forgetDetail();
        }
        measureSummaries();
    }

    TableChanges resolve(@Nullable ReplicaIdentity identity) {
        if (truncated) {
            return new TableChanges(table, List.of(RowChange.TRUNCATE), List.of());
        }
        if (identity == null || !hasDetail()) {
            return TableChanges.unknown(table);
        }
        List<ChangeSummary> summarised = summaries.values().stream()
                .flatMap(summary -> summary.resolve(identity).stream())
                .toList();
        List<RowChange> listed = rows.elementSet().stream()
                .map(row -> resolve(row, rows.count(row), identity))
                .toList();
        return new TableChanges(
                table, listed, summarised, needsOldRows && !identity.full() && identity.mayBeMadeFull());
    }

    private static RowChange resolve(LoggedRow row, int times, ReplicaIdentity identity) {
        if (row.kind() == Kind.INSERT) {
            return new RowChange(Kind.INSERT, Map.of(), row.after(), null, times);
        }
        return new RowChange(
                row.kind(),
                identity.<@Nullable String>before(row.logged(), row.old(), row.after(), Objects::isNull),
                row.after(),
                identity.changed(row.logged(), row.differing()),
                times);
    }

    private void summarise(LoggedRow row) {
        summaries
                .computeIfAbsent(new RowsSummary.Sort(row.kind(), row.logged()), sort -> new RowsSummary(sort, columns))
                .add(row);
    }

    private void measureSummaries() {
        detailSize = 0;
        for (RowsSummary summary : summaries.values()) {
            detailSize += summary.size();
        }
    }

    private void forgetDetail() {
        detail = Detail.TABLE;
        rows.clear();
        summaries.clear();
        detailSize = 0;
    }
}
