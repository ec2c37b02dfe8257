package dev.rekindle.sources.capture;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Collects one transaction after another, each within a bounded size. When one outgrows the bound, its largest table
 * gives up detail; past a number of tables, not even their names are kept.
 */
final class CommitDraft {
    /** For all the rows and summaries of one transaction. */
    private static final int MAX_DETAIL_SIZE = 256 * 1024;

    private static final int MAX_TABLES = 1_000;

    private final Spelling spelling;
    private final Function<TableName, @Nullable Map<String, ValueType>> watched;
    private final Map<TableName, TableDraft> tables = new LinkedHashMap<>();
    private long detailSize;
    private boolean anyTable;
    private String message = "";

    /** {@code watched} gives the columns whose values are wanted, or null for a table that nothing reads. */
    CommitDraft(Spelling spelling, Function<TableName, @Nullable Map<String, ValueType>> watched) {
        this.spelling = spelling;
        this.watched = watched;
    }

    /** {@code change} is asked only if the table's rows are wanted. It gives null if it cannot tell what was done. */
    void add(TableName name, Function<RowReader, @Nullable LoggedRow> change) {
        if (anyTable) {
            return;
        }
        TableDraft table = tables.computeIfAbsent(name, unused -> new TableDraft(name, watched.apply(name), spelling));
        if (tables.size() > MAX_TABLES) {
            addUnknown();
            return;
        }
        detailSize -= table.detailSize();
        table.add(change);
        detailSize += table.detailSize();
        while (detailSize > MAX_DETAIL_SIZE) {
            TableDraft largest = Collections.max(tables.values(), Comparator.comparingLong(TableDraft::detailSize));
            detailSize -= largest.detailSize();
            largest.widen();
            detailSize += largest.detailSize();
        }
    }

    /** A change to any table. */
    void addUnknown() {
        tables.clear();
        anyTable = true;
    }

    /** The content of a logical message under Rekindle's prefix. */
    void addMessage(String content) {
        message = content;
    }

    Commit finish(int shortId, long position) {
        Commit commit = new Commit(shortId, position, List.copyOf(tables.values()), anyTable, message);
        tables.clear();
        detailSize = 0;
        anyTable = false;
        message = "";
        return commit;
    }
}
