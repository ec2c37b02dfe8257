package dev.rekindle.datasets;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.ValueType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Makes the steps that read or rewrite a table's files. A step opens only the files whose ranges it meets, rewrites only
 * those that lose a row, and remembers its work, so applying it to a later version costs only the files that are new.
 */
final class Rewriter {
    private final Datasets datasets;
    private final Duck duck;
    private final Stager stager;

    /** The rows of one file that are to go. */
    private record Hit(DataFile file, long rows, Map<String, Bounds> bounds) {}

    private record Rewrite(List<Hit> hits, List<DataFile> replacements) {
        List<DataFile> inputs() {
            return Lists.transform(hits, Hit::file);
        }
    }

    Rewriter(Datasets datasets, Duck duck, Stager stager) {
        this.datasets = datasets;
        this.duck = duck;
        this.stager = stager;
    }

    /** Gives the table the shape of the rows, which may have more columns, or wider ones. */
    TableEdit.Step conforming(Table rows) {
        Map<DataFile, List<DataFile>> converted = new HashMap<>();
        return edit -> {
            Table old = edit.result().orElse(rows.with(List.of()));
            if (old.shape().storesLike(rows.shape()) || old.files().isEmpty()) {
                edit.become(rows.with(old.files()));
                return;
            }
            for (String column : old.shape().names()) {
                if (rows.shape().column(column).isEmpty()) {
                    throw new RekindleException(
                            ErrorCode.BAD_DATA,
                            "%s has a column %s, and the new rows do not. Replace the table to drop a column."
                                    .formatted(edit.name, column));
                }
            }
            edit.become(rows.with(old.files().stream()
                    .flatMap(file ->
                            converted.computeIfAbsent(file, absent -> convert(old.with(List.of(file)), rows)).stream())
                    .toList()));
        };
    }

    TableEdit.Step deleting(String condition, Map<String, Domain> within) {
        return new Removal() {
            @Override
            Table candidates(Table table) {
                return table.meeting(within);
            }

            @Override
            <T> T picking(Table table, boolean going, Function<String, T> work) {
                return work.apply("WHERE (%s\n)%s".formatted(condition, going ? "" : " IS NOT TRUE"));
            }

            @Override
            long cost(Table table) {
                return 0;
            }
        };
    }

    TableEdit.Step replacingKnown(Table rows) {
        KeyRanges keys = new KeyRanges(rows);
        Removal removal = new Removal() {
            @Override
            Table candidates(Table table) {
                return keys.met(table);
            }

            @Override
            <T> T picking(Table table, boolean going, Function<String, T> work) {
                try (Scan others = datasets.scan(keys.meeting(table))) {
                    return work.apply(join(going, others, rows));
                }
            }

            @Override
            long cost(Table table) {
                return keys.meeting(table).rows();
            }
        };
        return edit -> {
            removal.apply(edit);
            edit.add(rows.files());
        };
    }

    TableEdit.Step refusingKnown(Table rows) {
        KeyRanges keys = new KeyRanges(rows);
        Set<DataFile> clear = new HashSet<>();
        return edit -> {
            Table candidates = without(keys.met(edit.table()), clear);
            if (!candidates.files().isEmpty()) {
                try (Scan old = datasets.scan(candidates);
                        Scan fresh = datasets.scan(keys.meeting(candidates))) {
                    String sql = "SELECT %s FROM %s %s LIMIT 1"
                            .formatted(Duplicates.keyText(rows.shape()), old.relation(), join(true, fresh, rows));
                    for (String key : duck.query(sql, row -> row.getString(1))) {
                        throw new RekindleException(
                                ErrorCode.BAD_DATA,
                                "%s already has a row with the key %s. Upsert to replace it."
                                        .formatted(edit.name, key));
                    }
                }
                clear.addAll(candidates.files());
            }
            edit.add(rows.files());
        };
    }

    TableEdit.Step skippingKnown(Table rows) {
        KeyRanges keys = new KeyRanges(rows);
        Map<Table, Table> missing = new HashMap<>();
        return edit -> edit.add(missing.computeIfAbsent(keys.met(edit.table()), candidates -> {
                    if (candidates.files().isEmpty()) {
                        return rows;
                    }
                    try (Scan old = datasets.scan(candidates);
                            Scan fresh = datasets.scan(rows)) {
                        return stager.write(
                                rows, "SELECT * FROM " + fresh.relation() + " " + join(false, old, rows), true);
                    }
                })
                .files());
    }

    /** Makes one file of several, unless one of them has gone meanwhile. */
    TableEdit.Step merging(List<DataFile> files) {
        List<DataFile> merged = new ArrayList<>();
        return edit -> {
            if (edit.result()
                    .filter(table -> Set.copyOf(table.files()).containsAll(files))
                    .isPresent()) {
                if (merged.isEmpty()) {
                    try (Scan small = datasets.scan(edit.table().with(files))) {
                        merged.addAll(stager.write(forOldRows(edit.table()), "SELECT * FROM " + small.relation(), false)
                                .files());
                    }
                }
                edit.swap(files, merged);
            }
        };
    }

    private List<DataFile> convert(Table old, Table like) {
        try (Scan scan = datasets.scan(old)) {
            return stager.stage(like.shape(), like.rowGroupSize(), "SELECT * FROM " + scan.relation())
                    .files();
        }
    }

    /** Rows that were there before a column became required may lack its value, and must still be kept. */
    private static Table forOldRows(Table table) {
        List<TableShape.Field> columns = table.shape().columns().stream()
                .map(column -> new TableShape.Field(column.name(), column.type(), false))
                .toList();
        return new Table(new TableShape(columns, List.of()), table.rowGroupSize(), List.of());
    }

    private static String join(boolean matching, Scan others, Table keyed) {
        String key = Duck.quoted(keyed.shape().key());
        return "%s JOIN (SELECT %s FROM %s) USING (%s)"
                .formatted(matching ? "SEMI" : "ANTI", key, others.relation(), key);
    }

    private static Table without(Table table, Set<DataFile> files) {
        return table.with(
                table.files().stream().filter(file -> !files.contains(file)).toList());
    }

    /** Takes rows out of a table. */
    private abstract class Removal implements TableEdit.Step {
        private final Set<DataFile> clear = new HashSet<>();
        private final List<Rewrite> done = new ArrayList<>();

        /** Those of its files that may hold such a row. */
        abstract Table candidates(Table table);

        /** Runs the work with what follows FROM to pick the rows of these files that go, or those that stay. */
        abstract <T> T picking(Table table, boolean going, Function<String, T> work);

        /** How many other rows each statement on these files has to read. */
        abstract long cost(Table table);

        @Override
        public void apply(TableEdit edit) {
            Set<DataFile> present = Set.copyOf(edit.table().files());
            done.removeIf(rewrite -> !present.containsAll(rewrite.inputs()));
            Set<DataFile> seen = new HashSet<>(clear);
            done.forEach(rewrite -> seen.addAll(rewrite.inputs()));
            Table unseen = candidates(without(edit.table(), seen));
            if (!unseen.files().isEmpty()) {
                // One transaction has one now().
                duck.execute("BEGIN");
                try {
                    work(edit.name, unseen);
                } finally {
                    duck.rollBack();
                }
            }
            for (Rewrite rewrite : done) {
                edit.swap(rewrite.inputs(), rewrite.replacements());
                rewrite.hits().forEach(hit -> edit.lose(hit.rows(), hit.bounds()));
            }
        }

        /** Files are rewritten one by one, which keeps their ranges tight, unless each would repeat a large join. */
        private void work(String name, Table table) {
            Map<DataFile, Hit> hits = find(name, table);
            List<Hit> batch = new ArrayList<>();
            for (DataFile file : table.files()) {
                Hit hit = hits.get(file);
                if (hit == null) {
                    clear.add(file);
                } else if (hit.rows() == file.rows()) {
                    done.add(new Rewrite(List.of(hit), List.of()));
                } else {
                    batch.add(hit);
                    Table inputs = table.with(Lists.transform(batch, Hit::file));
                    if (Math.max(inputs.rows(), Stager.FILE_ROWS) >= cost(inputs)) {
                        done.add(rewrite(name, table, batch));
                        batch = new ArrayList<>();
                    }
                }
            }
            if (!batch.isEmpty()) {
                done.add(rewrite(name, table, batch));
            }
        }

        private Map<DataFile, Hit> find(String name, Table table) {
            List<TableShape.Field> ranged = table.shape().columns().stream()
                    .filter(column -> column.type().valueType() != null)
                    .toList();
            String ranges = ranged.stream()
                    .map(column ->
                            ", min(%1$s)::text, max(%1$s)::text, count(%1$s)".formatted(Duck.quoted(column.name())))
                    .collect(Collectors.joining());
            try (Scan scan = datasets.scan(table)) {
                String head = "SELECT %s, count(*)%s FROM %s AS %s "
                        .formatted(Duck.quoted(Scan.FILE), ranges, scan.relationWithFiles(), Duck.quoted(name));
                List<Hit> hits = picking(
                        table, true, pick -> duck.query(head + pick + " GROUP BY 1", row -> hit(scan, ranged, row)));
                return Maps.uniqueIndex(hits, Hit::file);
            }
        }

        private Hit hit(Scan scan, List<TableShape.Field> ranged, ResultSet row) throws SQLException {
            long rows = row.getLong(2);
            Map<String, Bounds> bounds = new LinkedHashMap<>();
            int at = 3;
            for (TableShape.Field column : ranged) {
                ValueType type = requireNonNull(column.type().valueType());
                Bounds.of(type, row.getString(at), row.getString(at + 1), rows, rows - row.getLong(at + 2))
                        .ifPresent(known -> bounds.put(column.name(), known));
                at += 3;
            }
            return new Hit(scan.fileAt(row.getString(1)), rows, bounds);
        }

        private Rewrite rewrite(String name, Table table, List<Hit> hits) {
            Table inputs = table.with(Lists.transform(hits, Hit::file));
            try (Scan scan = datasets.scan(inputs)) {
                String head = "SELECT * FROM %s AS %s ".formatted(scan.relation(), Duck.quoted(name));
                Table kept =
                        picking(inputs, false, pick -> stager.write(forOldRows(table), head + pick, hits.size() > 1));
                if (kept.rows()
                        != inputs.rows() - hits.stream().mapToLong(Hit::rows).sum()) {
                    throw new RekindleException(
                            ErrorCode.INVALID_DEFINITION,
                            "The condition for deleting picks other rows each time it is run.");
                }
                return new Rewrite(hits, kept.files());
            }
        }
    }
}
