package dev.rekindle.sources.generated;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Query;
import dev.rekindle.sources.generated.Relation.Column;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A random schema in the source, with views, partitions, children and policies, and random queries and changes on it. */
public final class World {
    private static final String COMMON = """
            drop schema public cascade; create schema public; grant all on schema public to public;
            create extension citext; create type mood as enum ('sad', 'calm', 'glad'); create domain quantity as int;
            create collation caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false)""";
    private static final int TABLES = 3;
    private static final int ROWS = 7;

    private final Dice dice;
    private final Connection writer;
    private final List<Relation> tables = new ArrayList<>();
    private final List<Relation> readable = new ArrayList<>();
    private final List<String> script = new ArrayList<>();
    private final int setUp;
    private final Map<String, String> settings;

    /** The writer is a superuser. The roles {@code app} and {@code reader} must exist. */
    public World(long seed, Connection writer) throws SQLException {
        this.dice = new Dice(seed);
        this.writer = writer;
        settings = Map.of(
                "timezone", dice.oneOf("UTC", "America/Sao_Paulo", "America/Sao_Paulo", "Asia/Kolkata", "Pacific/Apia"),
                "datestyle", dice.oneOf("ISO", "ISO", "SQL, DMY"),
                "role", dice.oneOf("app", "reader"),
                "app.key", dice.oneOf("1", "2"));
        Sql.execute(writer, COMMON);
        attempt("set timezone = " + Sql.literal(dice.oneOf("UTC", "America/Sao_Paulo")) + "; set role app");
        for (int i = 0; i < TABLES; i++) {
            createTable("t" + i);
        }
        attempt("create function chosen_key() returns int stable language sql as "
                + dice.oneOf("'select 2'", "'select min(k) from public.t0'"));
        for (int i = 0; i < 3; i++) {
            Relation query = new Queries(dice, readable, null, 2).select(List.of());
            String options = dice.oneOf("", "", " with (security_invoker)", " with (security_barrier)");
            if (attempt("create view v" + i + options + " as " + query.name())) {
                readable.add(query.called("v" + i));
            }
        }
        if (dice.percent(50)) {
            createPolicies(Iterables.getLast(tables));
        }
        attempt("grant select on all tables in schema public to reader; reset role");
        for (int i = 0; i < ROWS * tables.size(); i++) {
            attempt(insertion(dice.pick(tables), 1));
        }
        for (Relation table : tables) {
            // A parent's rows are saved without its child's.
            Sql.execute(
                    writer,
                    "create table saved_%1$s as select * from %1$s where tableoid::regclass::text <> '%1$s_child'"
                            .formatted(table.name()));
        }
        setUp = script.size();
    }

    public Query query() {
        List<String> params = new ArrayList<>();
        String sql = new Queries(dice, readable, params, 1 + dice.below(4))
                .select(List.of())
                .name();
        return new Query("shop", sql, new ArrayList<>(params), settings);
    }

    /** A condition on the table with that number, which may have a subquery on the last table. */
    public String filter(int table, boolean mayNest) {
        Queries queries = new Queries(dice, List.of(Iterables.getLast(tables)), null, mayNest ? 1 : 0);
        return new Predicates(dice, queries, List.of(tables.get(table)), List.of()).condition(2);
    }

    public Map<String, String> settings() {
        return settings;
    }

    /** Commits a few changes, and describes them as the stream would, sometimes leaving out what it might not know. */
    public Transaction change() {
        List<TableChanges> changes = new ArrayList<>();
        for (int left = dice.pick(List.of(1, 1, 1, 2, 3)); left > 0; left--) {
            Relation table = dice.pick(tables);
            List<StoredRow> rows = rowsOf(table);
            if (rows.isEmpty() || dice.percent(rows.size() < ROWS ? 50 : 20)) {
                run(insertion(table, 1) + StoredRow.RETURNING, table)
                        .forEach(row -> changes.add(row.changed(RowChange.insert(row.values()))));
                continue;
            }
            StoredRow old = dice.pick(rows);
            Map<String, String> before = dice.percent(5) ? Map.of() : old.values();
            if (dice.percent(30)) {
                run(old.deletion() + StoredRow.RETURNING, table)
                        .forEach(row -> changes.add(row.changed(RowChange.delete(before))));
                continue;
            }
            Column column = dice.pick(table.columns());
            String update = "update %s set %s = %s"
                    .formatted(table.name(), column.name(), column.family().stored(column.type(), dice));
            for (StoredRow row : run(update + old.where() + StoredRow.RETURNING, table)) {
                if (row.table().equals(old.table())) {
                    Set<String> changed = before.isEmpty()
                            ? null
                            : Maps.difference(before, row.values())
                                    .entriesDiffering()
                                    .keySet();
                    changes.add(row.changed(RowChange.update(before, row.values(), changed)));
                } else {
                    changes.add(old.changed(RowChange.delete(before)));
                    changes.add(row.changed(RowChange.insert(row.values())));
                }
            }
        }
        return new Transaction(0, 0, changes, false);
    }

    /**
     * Makes many changes, each of which misses the footprint: deletes every row that it can, adds others, and overwrites
     * the unread columns. The check runs then, and the rows are put back. Only before any {@link #change}.
     */
    public void withChangesThatMiss(Footprint footprint, Runnable check) throws SQLException {

        List<Relation> read = tables.stream()
                .filter(table -> footprint.tables().stream()
                        .anyMatch(name -> table.name().startsWith(name.name())))
                .toList();
        for (Relation table : read) {
            updateWithinGrains(table, footprint);
        }
        List<String> statements = new ArrayList<>();
        for (Relation table : read) {
            List<StoredRow> rows = rowsOf(table);
            rows.stream()
                    .filter(row -> row.misses(footprint, RowChange.delete(row.values())))
                    .forEach(row -> statements.add(row.deletion()));
        }
        for (Relation table : read) {
            run(insertion(table, 2 * ROWS) + StoredRow.RETURNING, table).stream()
                    .filter(row -> !row.misses(footprint, RowChange.insert(row.values())))
                    .forEach(row -> statements.add(row.deletion()));
        }
        for (Relation table : read) {
            List<String> unread = table.columns().stream()
                    .filter(column -> footprint.reads().stream()
                            .filter(other -> other.table().name().startsWith(table.name()))
                            .noneMatch(other ->
                                    other.mayBeAffectedBy(RowChange.update(Map.of(), Map.of(), Set.of(column.name())))))
                    // A change of partition is not an update.
                    .filter(column -> !column.name().equals("k")
                            || !footprint.tables().contains(new TableName("public", table.name() + "_low")))
                    .map(column -> column.name() + " = "
                            + (column.name().equals("id")
                                    ? "null"
                                    : column.family().stored(column.type(), dice)))
                    .toList();
            if (!unread.isEmpty()) {
                statements.add("update " + table.name() + " set " + String.join(", ", unread));
            }
        }
        script.addAll(statements);
        Sql.execute(writer, String.join(";", statements));
        check.run();
        script.subList(setUp, script.size()).clear();
        Sql.execute(
                writer,
                tables.stream().map(table -> "delete from " + table.name()).collect(joining(";")) + ";"
                        + tables.stream()
                                .map(table -> "insert into %1$s table saved_%1$s".formatted(table.name()))
                                .collect(joining(";")));
    }

    /** Gives each row a new value in a column that is only tested or rounded, and takes it back unless that misses. */
    private void updateWithinGrains(Relation table, Footprint footprint) {
        List<Column> glimpsed = table.columns().stream()
                .filter(column -> footprint.reads().stream()
                        .anyMatch(read -> read.table().name().startsWith(table.name())
                                && read.grains().containsKey(column.name())))
                .toList();
        for (StoredRow old : glimpsed.isEmpty() ? List.<StoredRow>of() : rowsOf(table)) {
            Column column = dice.pick(glimpsed);
            String update = "update " + table.name() + " set " + column.name() + " = ";
            String value = column.family().stored(column.type(), dice);
            for (StoredRow row : run(update + value + old.where() + StoredRow.RETURNING, table)) {
                RowChange change = RowChange.update(old.values(), row.values(), Set.of(column.name()));
                if (!row.table().equals(old.table()) || !row.misses(footprint, change)) {
                    String former = old.values().get(column.name());
                    run(
                            update
                                    + (former == null ? "null" : Sql.literal(former))
                                    + row.where()
                                    + StoredRow.RETURNING,
                            table);
                }
            }
        }
    }

    /** What has been run so far, for reproducing a failure by hand. */
    @Override
    public String toString() {
        return String.join(";\n", script);
    }

    private record StoredRow(String table, String place, Map<String, String> values) {
        static final String RETURNING = " returning tableoid::regclass, ctid, *";

        String where() {
            return " where tableoid = '%s'::regclass and ctid = '%s'".formatted(table, place);
        }

        String deletion() {
            return "delete from " + table + where();
        }

        boolean misses(Footprint footprint, RowChange change) {
            return !footprint.mayBeAffectedBy(new Transaction(0, 0, List.of(changed(change)), false));
        }

        TableChanges changed(RowChange change) {
            return new TableChanges(new TableName("public", table), List.of(change), List.of());
        }
    }

    private void createTable(String name) {
        List<Column> columns =
                new ArrayList<>(List.of(new Column("id", Family.NUMBER, "int"), new Column("k", Family.NUMBER, "int")));
        for (String column : List.of("a", "b", name + "x", name + "y")) {
            Family family = dice.favouringFirst(List.of(Family.values()));
            columns.add(new Column(column, family, family.type(dice)));
        }
        String create = columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", ", "create table " + name + " (", ")"));
        Relation table = new Relation(name, columns);
        switch (dice.below(5)) {
            case 0 ->
                attempt(create
                        + " partition by range (k); create table %1$s_low partition of %1$s for values from (minvalue) to (2); create table %1$s_rest partition of %1$s default"
                                .formatted(name));
            case 1 -> {
                attempt(create + "; create table %1$s_child () inherits (%1$s)".formatted(name));
                tables.add(table.called(name + "_child"));
            }
            case 2, 3 -> attempt(create + "; create unique index on " + name + " (id)");
            default -> attempt(create);
        }
        tables.add(table);
        readable.addAll(List.of(table, table));
    }

    private void createPolicies(Relation table) {
        attempt("alter table " + table.name() + " enable row level security"
                + dice.oneOf("", ", force row level security"));
        for (int i = dice.below(3); i >= 0; i--) {
            Queries queries = new Queries(dice, tables.subList(0, 2), null, 1);
            attempt("create policy p%d on %s%s%s using (%s)"
                    .formatted(
                            i,
                            table.name(),
                            i > 0 && dice.percent(40) ? " as restrictive" : "",
                            dice.oneOf("", "", " to reader", " to app", " for update"),
                            new Predicates(dice, queries, List.of(table), List.of()).condition(2)));
        }
    }

    private List<StoredRow> rowsOf(Relation table) {
        return run("select tableoid::regclass, ctid, * from " + table.name(), table);
    }

    private String insertion(Relation table, int count) {
        List<String> rows = dice.several(
                count,
                count,
                () -> table.columns().stream()
                        .map(column -> column.family().stored(column.type(), dice))
                        .collect(joining(", ", "(", ")")));
        return "insert into " + table.name() + " values " + String.join(", ", rows) + " on conflict do nothing";
    }

    private boolean attempt(String sql) {
        try {
            Sql.execute(writer, sql);
            return script.add(sql);
        } catch (SQLException invalid) {
            return false;
        }
    }

    /** A statement that breaks a constraint changes no rows. */
    private List<StoredRow> run(String sql, Relation table) {
        List<StoredRow> rows = new ArrayList<>();
        try {
            for (List<String> cells : Sql.query(writer, sql)) {
                Map<String, String> values = new HashMap<>();
                for (int i = 0; i < table.columns().size(); i++) {
                    values.put(table.columns().get(i).name(), cells.get(i + 2));
                }
                rows.add(new StoredRow(cells.get(0), cells.get(1), values));
            }
        } catch (SQLException refused) {
            return List.of();
        }
        if (!sql.startsWith("select")) {
            script.add(sql);
        }
        return rows;
    }
}
