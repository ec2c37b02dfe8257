package dev.rekindle.sources;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.sources.analysis.Fingerprints;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds out whether a footprint reads what is never stored. An entry covers its table's partitions and children too. */
final class NeverStoreCheck {
    private static final String ANCESTORS = """
            with recursive line(n, id) as (
              select t.n, c.oid from unnest($1::name[], $2::name[]) with ordinality t(schema, name, n)
              join pg_class c on c.relname = t.name
                and c.relnamespace = (select oid from pg_namespace where nspname = t.schema)
              union select line.n, i.inhparent from line join pg_inherits i on i.inhrelid = line.id)
            select line.n, s.nspname, c.relname, c.relkind = 'p'
            from line join pg_class c on c.oid = line.id join pg_namespace s on s.oid = c.relnamespace""";
    private static final Command SAVEPOINT = Command.of("savepoint ancestry");
    private static final Command UNDO = Command.of("rollback to ancestry");
    private static final Command RELEASE = Command.of("release ancestry");

    private NeverStoreCheck() {}

    /** Runs in the query's transaction, and leaves its settings as they were. */
    static Optional<Cacheability.Bypass> of(Footprint footprint, NeverStore listed, Session session) {
        if (listed.isEmpty()) {
            return Optional.empty();
        }
        List<TableName> tables = List.copyOf(footprint.tables());
        Command read = Command.of(
                ANCESTORS, Lists.transform(tables, TableName::schema), Lists.transform(tables, TableName::name));
        SetMultimap<TableName, TableName> lines = HashMultimap.create();
        Set<TableName> partitionedAbove = new HashSet<>();
        tables.forEach(table -> lines.put(table, table));
        for (Row row : session.run(List.of(SAVEPOINT, Fingerprints.SETTINGS, read, UNDO, RELEASE))
                .get(2)) {
            TableName ancestor = new TableName(row.text(1), row.text(2));
            if (lines.put(tables.get((int) row.number(0) - 1), ancestor) && row.flag(3)) {
                partitionedAbove.add(ancestor);
            }
        }
        // A partitioned table has no rows of its own, and is listed whole when only a partition of it is read.
        return footprint.reads().stream()
                .filter(table -> table.columns() != null || !partitionedAbove.contains(table.table()))
                .flatMap(
                        table -> lines.get(table.table()).stream().filter(name -> listed.covers(name, table.columns())))
                .findFirst()
                .map(table -> new Cacheability.Bypass(
                        Cacheability.Reason.NEVER_STORED, "It may read something that is never stored."));
    }
}
