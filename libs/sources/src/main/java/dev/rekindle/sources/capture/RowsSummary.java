package dev.rekindle.sources.capture;

import com.google.common.collect.Maps;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.change.RowChange.Kind;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stands for any number of {@link LoggedRow}s of one sort. A column that is unknown in any of them is unknown here. */
final class RowsSummary {
    private final Sort sort;
    private final Map<String, ColumnSummary> old = new HashMap<>();
    private final Map<String, ColumnSummary> after = new HashMap<>();
    private final long namesSize;
    private @Nullable Set<String> differing = new HashSet<>();
    private long differingSize;

    record Sort(Kind kind, LoggedRow.Old logged) {}

    RowsSummary(Sort sort, Map<String, ValueType> columns) {
        this.sort = sort;
        this.namesSize = 2 * Sizes.of(columns.keySet());
        columns.forEach((column, type) -> {
            old.put(column, new ColumnSummary(type));
            after.put(column, new ColumnSummary(type));
        });
    }

    void add(LoggedRow row) {
        add(old, row.old());
        add(after, row.after());
        if (row.differing() == null) {
            differing = null;
        } else if (differing != null && differing.addAll(row.differing())) {
            differingSize = Sizes.of(differing);
        }
    }

    void span() {
        old.values().forEach(ColumnSummary::span);
        after.values().forEach(ColumnSummary::span);
    }

    long size() {
        return Sizes.OBJECT + namesSize + differingSize + size(old) + size(after);
    }

    /** Old and new rows are summarised apart, which keeps what lies between them out of both. */
    List<ChangeSummary> resolve(ReplicaIdentity identity) {
        Map<String, Domain> newRows = Maps.transformValues(after, ColumnSummary::domain);
        Map<String, Domain> oldRows = identity.before(
                sort.logged(), Maps.transformValues(old, ColumnSummary::domain), newRows, Domain::nullable);
        Set<String> changed = identity.changed(sort.logged(), differing);
        List<ChangeSummary> summaries = new ArrayList<>();
        if (sort.kind() != Kind.INSERT) {
            summaries.add(new ChangeSummary(oldRows, changed));
        }
        if (sort.kind() != Kind.DELETE) {
            summaries.add(new ChangeSummary(newRows, changed));
        }
        return summaries;
    }

    private static void add(Map<String, ColumnSummary> columns, Map<String, @Nullable String> row) {
        columns.entrySet()
                .removeIf(column ->
                        !row.containsKey(column.getKey()) || !column.getValue().add(row.get(column.getKey())));
    }

    private static long size(Map<String, ColumnSummary> columns) {
        long size = 0;
        for (ColumnSummary column : columns.values()) {
            size += column.size();
        }
        return size;
    }
}
