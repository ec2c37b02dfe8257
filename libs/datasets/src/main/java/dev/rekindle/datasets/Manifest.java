package dev.rekindle.datasets;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.footprint.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One version of a dataset.
 *
 * @param marks small named values that were committed with the data
 * @param touched by table, ranges that hold every row which this version has gained or lost
 * @param reshaped a table has come or gone, or has other columns, so any answer may differ
 */
public record Manifest(
        int format,
        long version,
        Map<String, Table> tables,
        Map<String, String> marks,
        Map<String, List<Map<String, Bounds>>> touched,
        boolean reshaped) {
    static final int FORMAT = 1;
    static final Manifest EMPTY = new Manifest(FORMAT, 0, Map.of(), Map.of(), Map.of(), false);

    /** How queries and their footprints know a table. */
    public static TableName tableName(String table) {
        return new TableName("main", table);
    }

    /** In any letter case. */
    public Optional<Table> table(String name) {
        return spellingOf(name).map(tables::get);
    }

    /** Its own, and an empty one for each that is declared and has yet to be published. */
    public Map<String, Table> tablesWith(Map<String, TableShape> declared) {
        Map<String, Table> all = new TreeMap<>(tables);
        declared.forEach((name, shape) -> {
            if (table(name).isEmpty()) {
                all.put(name, Table.empty(shape));
            }
        });
        return all;
    }

    public Optional<String> mark(String name) {
        return Optional.ofNullable(marks.get(name));
    }

    public long bytes() {
        return tables.values().stream().mapToLong(Table::bytes).sum();
    }

    /** What it changed in the version before, for one that is not {@link #reshaped}. */
    public Map<String, List<ChangeSummary>> changes() {
        Map<String, List<ChangeSummary>> changes = new TreeMap<>();
        touched.forEach((name, parts) -> {
            TableShape shape = table(name).orElseThrow().shape();
            changes.put(name, Lists.transform(parts, part -> Bounds.summary(shape, part)));
        });
        return changes;
    }

    Optional<String> spellingOf(String name) {
        return tables.containsKey(name)
                ? Optional.of(name)
                : tables.keySet().stream()
                        .filter(known -> Ascii.equalsIgnoreCase(known, name))
                        .findFirst();
    }

    Stream<DataFile> files() {
        return tables.values().stream().flatMap(table -> table.files().stream());
    }
}
