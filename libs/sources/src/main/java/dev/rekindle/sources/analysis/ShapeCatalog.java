package dev.rekindle.sources.analysis;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.sql.footprint.Catalog;
import dev.rekindle.sql.footprint.SqlType;
import dev.rekindle.sql.tree.NotFollowedException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog reads behind a {@link Shape}. They run as the caller, under the analysis's snapshot and with only
 * {@code pg_catalog} on the search path, so the caller's own path is applied by hand.
 */
final class ShapeCatalog implements Catalog {
    private static final String RELATION = """
            select c.oid, n.nspname, c.relname, c.relkind,
              case when c.relkind = 'v' then pg_get_viewdef(c.oid) end,
              case when exists (select from pg_options_to_table(c.reloptions)
                                where case when option_name = 'security_invoker' then option_value::bool end)
                then 0 else c.relowner end,
              c.relrowsecurity and not (r.rolsuper or r.rolbypassrls)
                and (c.relforcerowsecurity or not pg_has_role(r.oid, c.relowner, 'usage')),
              has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
                and (not c.relrowsecurity or r.rolname = current_user),
              r.oid, c.relhassubclass
            from unnest($1::name[]) with ordinality s(name, place)
              join pg_namespace n on n.nspname = s.name
              join pg_class c on c.relnamespace = n.oid and c.relname = $2::name
              join pg_roles r on r.oid = coalesce(nullif($3::oid, 0), (select oid from pg_roles where rolname = current_user))
            order by s.place limit 1""";
    /** A domain counts as its base type. Text has a scale only in UTF-8, where byte order is code point order. */
    private static final String ATTRIBUTES = """
            with recursive base(attnum, type) as (
              select attnum, atttypid from pg_attribute where attrelid = $1::oid and attnum > 0 and not attisdropped
              union all select b.attnum, t.typbasetype from base b join pg_type t on t.oid = b.type and t.typtype = 'd')
            select a.attname, case when t.oid < 16384 then format_type(t.oid, null) end, t.typtype,
              k.oid is null or (k.collisdeterministic and getdatabaseencoding() = 'UTF8'),
              k.oid < 16384 and (k.collname in ('C', 'POSIX', 'ucs_basic') or (k.collname = 'default' and
                (select d.datcollate in ('C', 'POSIX') and coalesce(to_jsonb(d) ->> 'datlocprovider', 'c') = 'c'
                 from pg_database d where d.datname = current_database()))),
              exists (select from pg_index i
                      where i.indrelid = a.attrelid and i.indisunique and i.indnkeyatts = 1 and i.indkey[0] = a.attnum),
              a.attgenerated = 'v'
            from base b join pg_type t on t.oid = b.type and t.typtype <> 'd'
              join pg_attribute a on a.attrelid = $1::oid and a.attnum = b.attnum
              left join pg_collation k on k.oid = a.attcollation
            order by a.attnum""";

    private static final String DESCENDANTS = """
            with recursive below(id) as (
              select inhrelid from pg_inherits where inhparent = $1::oid
              union select i.inhrelid from pg_inherits i join below on i.inhparent = below.id)
            select c.oid, n.nspname, c.relname
            from below join pg_class c on c.oid = below.id join pg_namespace n on n.oid = c.relnamespace""";
    private static final String POLICIES = """
            select p.polpermissive, pg_get_expr(p.polqual, p.polrelid) from pg_policy p
            where p.polrelid = $1::oid and p.polcmd in ('r', '*') and p.polqual is not null
              and exists (select from unnest(p.polroles) r
                          where case when r = 0 then true else pg_has_role($2::oid, r, 'usage') end)""";
    private static final String FUNCTION = """
            select bool_or(p.oid >= 16384 and n.nspname = any ($2::name[])), bool_or(p.prokind = 'a'), bool_or(p.proretset)
            from pg_proc p join pg_namespace n on n.oid = p.pronamespace where p.proname = $1::name having count(*) > 0""";
    /**
     * Users' operators that could be chosen for an operand whose type is followed. Those between two values of an
     * extension's type, as {@code citext} has, lose to the built-in ones.
     */
    private static final String OPERATORS = """
            select o.oprname from pg_operator o join pg_namespace n on n.oid = o.oprnamespace
              join pg_type l on l.oid = o.oprleft join pg_type r on r.oid = o.oprright
            where o.oid >= 16384 and n.nspname = any ($1::name[])
              and (l.oid < 16384 or l.typtype in ('d', 'e') or (l.oid <> r.oid and (
                (o.oprname in ('=', '<>', '<', '<=', '>', '>=') and (r.oid < 16384 or r.typtype in ('d', 'e')))
                or exists (select from pg_cast k where k.oid >= 16384 and k.casttarget = l.oid and k.castcontext = 'i'))))""";

    private static final Command SET_OPERATORS = Command.of(
            "select exists (select from pg_operator o join pg_proc p on p.oid = o.oprcode where o.oid >= 16384 and p.proretset)");

    private final Session session;
    private final List<String> path;
    private final Map<Reference, Optional<Relation>> relations = new HashMap<>();
    private final Map<String, Optional<Routine>> functions = new HashMap<>();
    private @Nullable Set<String> overloaded;

    private record Reference(List<String> schemas, String name, long role) {}

    /** The path lists the schemas that the caller really searches, in order. */
    ShapeCatalog(Session session, List<String> path) {
        if (path.indexOf("pg_catalog") != 0) {
            throw new NotFollowedException("a search path on which built-in names can be shadowed");
        }
        if (session.one(SET_OPERATORS).flag(0)) {
            throw new NotFollowedException("an operator that returns a set");
        }
        this.session = session;
        this.path = path;
    }

    @Override
    public @Nullable Relation relation(@Nullable String schema, String name, long role) {
        return relations
                .computeIfAbsent(new Reference(schema == null ? path : List.of(schema), name, role), this::find)
                .orElse(null);
    }

    @Override
    public @Nullable Routine function(String name) {
        return functions
                .computeIfAbsent(
                        name,
                        unused -> rows(FUNCTION, name, path)
                                .map(row -> new Routine(row.flag(0), row.flag(1), row.flag(2)))
                                .findAny())
                .orElse(null);
    }

    @Override
    public boolean isBuiltInOperator(String symbol) {
        if (overloaded == null) {
            overloaded = rows(OPERATORS, path).map(row -> row.text(0)).collect(Collectors.toSet());
        }
        return !overloaded.contains(symbol);
    }

    private Optional<Relation> find(Reference reference) {
        return rows(RELATION, reference.schemas(), reference.name(), reference.role())
                .findAny()
                .map(row -> switch (row.text(3)) {
                    case "v" -> new View(nameIn(row), row.text(4), row.number(5));
                    case "r", "p", "m" -> table(row);
                    default -> null;
                });
    }

    private Table table(Row relation) {
        long oid = relation.number(0);
        List<Row> descendants = relation.flag(9) ? rows(DESCENDANTS, oid).toList() : List.of();
        List<Policy> policies = relation.flag(6)
                ? rows(POLICIES, oid, relation.number(8))
                        .map(row -> new Policy(row.flag(0), row.text(1)))
                        .toList()
                : null;
        return new Table(
                nameIn(relation),
                Stream.concat(Stream.of(relation), descendants.stream())
                        .map(row -> row.number(0))
                        .toList(),
                rows(ATTRIBUTES, oid).map(ShapeCatalog::attribute).toList(),
                descendants.stream().map(ShapeCatalog::nameIn).toList(),
                policies,
                relation.flag(7));
    }

    private static Attribute attribute(Row row) {
        if (row.flag(6)) {
            throw new NotFollowedException("the virtual column " + row.text(0));
        }
        SqlType type =
                switch (row.text(2)) {
                    case "c" -> SqlType.COMPOSITE;
                    case "e" -> SqlType.ENUM;
                    default -> row.flag(3) ? SqlType.of(row.text(1)) : SqlType.OTHER;
                };
        return new Attribute(
                row.text(0), type == SqlType.TEXT && row.flag(4) ? SqlType.SORTED_TEXT : type, row.flag(5));
    }

    private static TableName nameIn(Row row) {
        return new TableName(row.text(1), row.text(2));
    }

    private Stream<Row> rows(String sql, Object... params) {
        return session.all(Command.of(sql, params)).stream();
    }
}
