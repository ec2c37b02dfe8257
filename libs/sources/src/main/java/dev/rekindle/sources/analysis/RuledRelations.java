package dev.rekindle.sources.analysis;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.CatalogObject;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Field;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.sql.screen.Relations;
import dev.rekindle.sql.screen.Relations.Attribute;
import dev.rekindle.sql.screen.Relations.Relation;
import dev.rekindle.sql.screen.Screen;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks up relations for screening, under one snapshot and with only {@code pg_catalog} on the search path, and notes the
 * catalog objects that each answer rests on.
 */
final class RuledRelations implements Relations {
    /** Each table that has a rule, with its descendants, nearest rule first. One that does not exist has the oid 0. */
    private static final String COVERED = """
            with recursive covered(id, rule, depth) as (
              select coalesce((select c.oid from pg_namespace n join pg_class c on c.relnamespace = n.oid
                               where n.nspname = r.schema and c.relname = r.name), 0), r.place, 0
              from unnest($1::name[], $2::name[]) with ordinality r(schema, name, place)
              union select i.inhrelid, rule, depth + 1 from pg_inherits i join covered on i.inhparent = covered.id)
            select id, rule from covered order by depth, rule""";

    private static final String RELATION = """
            select c.oid, n.nspname, c.relname, c.relkind,
              exists (select from pg_options_to_table(c.reloptions)
                      where case when option_name = 'security_barrier' then option_value::bool end),
              has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select'),
              pg_get_userbyid(c.relowner) = current_user or exists (select from pg_options_to_table(c.reloptions)
                      where case when option_name = 'security_invoker' then option_value::bool end)
            from unnest($1::name[]) with ordinality s(name, place)
              join pg_namespace n on n.nspname = s.name
              join pg_class c on c.relnamespace = n.oid and c.relname = $2::name
            order by s.place limit 1""";

    /** A primary key says nothing of the rows in children that inherit from its table. */
    private static final String ATTRIBUTES = """
            select a.attname, format_type(a.atttypid, null), a.attcollation in (0, 100),
              has_column_privilege(a.attrelid, a.attnum, 'select'),
              exists (select from pg_constraint k
                      where k.conrelid = a.attrelid and k.contype = 'p' and not k.condeferrable and a.attnum = any (k.conkey))
                and not exists (select from pg_inherits i join pg_class c on c.oid = i.inhrelid
                                where i.inhparent = a.attrelid and not c.relispartition)
            from pg_attribute a where a.attrelid = $1::oid and a.attnum > 0 and not a.attisdropped order by a.attnum""";

    /** What a relation shows the rows of: its children, what its definition reads, and so on; and their ancestors. */
    private static final String RELATIVES = """
            with recursive
              shown(id) as (
                select $1::oid
                union select next.id from shown, lateral (
                  select i.inhrelid from pg_inherits i where i.inhparent = shown.id
                  union all
                  select d.refobjid from pg_rewrite r join pg_depend d on d.classid = 'pg_rewrite'::regclass and d.objid = r.oid
                  where r.ev_class = shown.id and r.ev_type = '1' and d.refclassid = 'pg_class'::regclass) next(id)),
              above(id) as (table shown union select i.inhparent from pg_inherits i join above on i.inhrelid = above.id)
            select id, id in (table shown), (select relrowsecurity from pg_class where oid = id) from above order by id""";

    /** Each column, with whether it is an instant, and whether any date, time or interval is part of its type. */
    private static final String TIMES = """
            select a.attname, a.atttypid = 'timestamptz'::regtype, exists (
              with recursive part(id) as (
                select a.atttypid
                union select next.id from part join pg_type t on t.oid = part.id, lateral (
                  values (t.typelem), (t.typbasetype)
                  union all select r.rngsubtype from pg_range r where t.oid in (r.rngtypid, r.rngmultitypid)
                  union all select f.atttypid from pg_attribute f where f.attrelid = t.typrelid and f.attnum > 0) next(id))
              select from part join pg_type t on t.oid = part.id where t.typcategory in ('D', 'T'))
            from pg_attribute a where a.attrelid = $1::oid and a.attnum > 0 and not a.attisdropped""";

    private static final String TYPES = "select format_type(id, -1) from unnest($1::oid[]) id";

    private final Session session;
    private final List<String> path;
    private final Map<String, Long> pathOids;
    private final Function<String, Session.Description> describer;
    private final Map<TableName, TableRule> rules;
    private final SetMultimap<Long, TableName> rulesOver = LinkedHashMultimap.create();
    private final Set<CatalogObject> objects = new LinkedHashSet<>();

    /** {@code describer} parses SQL as the caller would. */
    RuledRelations(
            Session session,
            List<String> path,
            Map<TableName, TableRule> rules,
            Function<String, Session.Description> describer) {
        this.session = session;
        this.path = path;
        this.pathOids = new CatalogQueries(session).schemas(path);
        this.describer = describer;
        this.rules = rules;
        List<TableName> tables =
                rules.keySet().stream().filter(table -> !isOpen(table)).toList();
        Command covered = Command.of(
                COVERED, Lists.transform(tables, TableName::schema), Lists.transform(tables, TableName::name));
        for (Row row : tables.isEmpty() ? List.<Row>of() : session.all(covered)) {
            rulesOver.put(row.number(0), tables.get((int) row.number(1) - 1));
        }
        if (rulesOver.containsKey(0L)) {
            throw Screen.refusal(
                    "A rule names %s, which the source does not have. It may have been renamed, so nothing can be read until the rule is mended."
                            .formatted(rulesOver.get(0L).iterator().next()));
        }
    }

    Set<CatalogObject> objects() {
        return objects;
    }

    /** Whether it has rules, or is a materialized view of something that has. */
    boolean isGuarded(CatalogQueries.Relation relation) {
        return rulesOver.containsKey(relation.oid())
                || (relation.kind() == 'm'
                        && !isOpen(relation.name())
                        && !rulesShownBy(relatives(relation.oid()), 0).isEmpty());
    }

    @Override
    public @Nullable Relation find(@Nullable String schema, String name) {
        Row found = Iterables.getFirst(
                session.all(Command.of(RELATION, schema == null ? path : List.of(schema), name)), null);
        if (found == null) {
            return null;
        }
        if (schema == null) {
            pathOids.values().forEach(oid -> objects.add(new CatalogObject(CatalogObject.Kind.NAME, oid, name)));
        }
        long oid = found.number(0);
        TableName table = new TableName(found.text(1), found.text(2));
        Set<TableName> own = rulesOver.get(oid);
        List<Row> relatives = relatives(oid);
        Set<TableName> below = rulesShownBy(relatives, oid);
        String definition = null;
        if (found.text(3).equals("v")) {
            definition = below.isEmpty() ? null : definition(table, found, relatives);
        } else if (found.text(3).equals("m")) {
            if (own.isEmpty() && !below.isEmpty() && !isOpen(table)) {
                throw Screen.refusal(
                        "%s holds a copy of rows that have rules, and has no rule of its own.".formatted(table));
            }
        } else if (!own.containsAll(below)) {
            throw Screen.refusal(
                    "A child of %s has a rule that %1$s does not. Put the rule on the parent.".formatted(table));
        }
        List<Row> columns = session.all(Command.of(ATTRIBUTES, oid));
        return new Relation(
                table,
                !"rpm".contains(found.text(3)),
                columns.stream()
                        .map(row -> new Attribute(row.text(0), row.text(1), row.flag(2), row.flag(3)))
                        .toList(),
                columns.stream()
                        .filter(row -> row.flag(4))
                        .map(row -> row.text(0))
                        .toList(),
                List.copyOf(own),
                definition,
                found.flag(4));
    }

    @Override
    public List<Attribute> describe(String sql, TableName ruled) {
        List<Field> fields;
        try {
            fields = describer.apply(sql).fields();
        } catch (RekindleException failure) {
            if (failure.code() != ErrorCode.QUERY_REJECTED) {
                throw failure;
            }
            throw Screen.refusal(
                    "The source rejects a rule on %s with SQLSTATE %s, so it cannot be read until that is mended."
                            .formatted(ruled, failure.sqlState()));
        }
        List<Row> types = session.all(
                Command.of(TYPES, Lists.transform(fields, field -> Integer.toUnsignedLong(field.typeOid()))));
        return IntStream.range(0, fields.size())
                .mapToObj(i -> new Attribute(fields.get(i).name(), types.get(i).text(0), true, true))
                .toList();
    }

    @Override
    public @Nullable Outline outline(String schema, String name) {
        Row found = Iterables.getFirst(session.all(Command.of(RELATION, List.of(schema), name)), null);
        if (found == null) {
            return null;
        }
        objects.add(CatalogObject.of(CatalogObject.Kind.RELATION, found.number(0)));
        Map<String, Time> columns = session.all(Command.of(TIMES, found.number(0))).stream()
                .collect(Collectors.toMap(
                        row -> row.text(0), row -> row.flag(1) ? Time.INSTANT : row.flag(2) ? Time.OTHER : Time.NONE));
        return new Outline(columns, found.text(3).equals("v") ? textOf(found.number(0)) : null);
    }

    private boolean isOpen(TableName table) {
        return TableRule.OPEN.equals(rules.get(table));
    }

    /** Written into a query, a view runs with the caller's rights, and no longer with its owner's. */
    private String definition(TableName view, Row found, List<Row> relatives) {
        if (!found.flag(5)) {
            throw Screen.refusal("permission denied for view " + view.name());
        }
        if (!found.flag(6) && relatives.stream().anyMatch(row -> row.flag(1) && row.flag(2))) {
            throw Screen.refusal(
                    "%s applies its owner's row security to tables that have rules. Make it a security_invoker view."
                            .formatted(view));
        }
        return textOf(found.number(0));
    }

    private String textOf(long view) {
        return session.one(Command.of("select pg_get_viewdef($1::oid)", view)).text(0);
    }

    private List<Row> relatives(long oid) {
        List<Row> relatives = session.all(Command.of(RELATIVES, oid));
        relatives.forEach(row -> objects.add(CatalogObject.of(CatalogObject.Kind.RELATION, row.number(0))));
        return relatives;
    }

    private Set<TableName> rulesShownBy(List<Row> relatives, long except) {
        return relatives.stream()
                .filter(row -> row.flag(1) && row.number(0) != except)
                .flatMap(row -> rulesOver.get(row.number(0)).stream())
                .collect(Collectors.toSet());
    }
}
