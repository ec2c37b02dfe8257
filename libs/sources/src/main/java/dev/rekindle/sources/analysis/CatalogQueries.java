package dev.rekindle.sources.analysis;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.sql.Mentions;
import dev.rekindle.sql.Words;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The catalog reads behind {@link Dependencies}, with their rows given names. They run under the analysis's snapshot. */
final class CatalogQueries {
    private static final String RELATIONS = """
            with recursive
              below(id) as (select unnest($1::oid[])
                            union select i.inhrelid from pg_inherits i join below on i.inhparent = below.id),
              above(id) as (select unnest($1::oid[])
                            union select i.inhparent from pg_inherits i join above on i.inhrelid = above.id
                                  join pg_class c on c.oid = i.inhrelid and c.relispartition)
            select c.oid, n.nspname, c.relname, c.relkind, c.relpersistence, c.relowner,
              c.relam = 0 or (select a.amname = 'heap' from pg_am a where a.oid = c.relam),
              case when c.relkind = 'v' and c.oid >= 16384 then pg_get_viewdef(c.oid) end,
              c.relrowsecurity, c.relrowsecurity and row_security_active(c.oid),
              case when c.relrowsecurity then (select string_agg(pg_get_expr(p.polqual, p.polrelid), ' ; ')
                                               from pg_policy p where p.polrelid = c.oid and p.polcmd in ('r', '*')) end,
              array(select distinct a.atttypid from pg_attribute a
                    where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped),
              c.reltype
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.oid = any (array(select id from below union select id from above))""";
    private static final String SCHEMAS = "select oid, nspname from pg_namespace where nspname = any ($1::name[])";
    private static final String NAMED = """
            with scope as (select oid from pg_namespace where nspname = any ($1::name[]))
            select 'r', oid, relname from pg_class
              where relname = any ($2::name[]) and relnamespace in (table scope) and relkind in ('r','p','v','m','f','S')
            union all select 't', oid, typname from pg_type
              where typname = any ($2::name[]) and typnamespace in (table scope)
            union all select 'c', oid, collname from pg_collation
              where collname = any ($2::name[]) and collnamespace in (table scope)
            union all select 'f', oid, proname from pg_proc
              where proname = any ($3::name[]) and pronamespace in (table scope)
            union all select 'f', oid, proname from pg_proc
              where proname = any ($4::name[]) and pronamespace in (table scope)
                and (oid >= 16384 or (pronargs = 1 and provolatile <> 'i'
                                      and not array[proargtypes[0], prorettype] && '{cstring,internal}'::regtype[]::oid[]))
            union all select 'f', oprcode::oid, oprname from pg_operator
              where oprname = any ($5::name[]) and oprnamespace in (table scope) and oid >= 16384""";
    private static final String FUNCTIONS = """
            select p.oid, p.proname, p.provolatile, l.lanname,
              case when p.oid >= 16384 and l.lanname in ('sql', 'plpgsql')
                then coalesce(pg_get_function_sqlbody(p.oid), p.prosrc) end,
              case when p.oid >= 16384 then pg_get_expr(p.proargdefaults, 0) end,
              case when p.prosecdef then p.proowner else 0 end,
              case when p.prosecdef then pg_get_userbyid(p.proowner) end,
              (select substr(s, 13) from unnest(p.proconfig) s where s like 'search\\_path=%'),
              exists (select from unnest(p.proconfig) s where split_part(s, '=', 1) like '%.%' or s like 'role=%'),
              p.proargtypes::oid[] || p.proallargtypes || p.prorettype,
              (select array[a.aggtransfn, a.aggfinalfn, a.aggcombinefn, a.aggmtransfn, a.aggminvtransfn,
                            a.aggmfinalfn]::oid[]
               from pg_aggregate a where a.aggfnoid = p.oid and p.oid >= 16384),
              p.prorettype, array_to_string(p.proargnames, ' ')
            from pg_proc p join pg_language l on l.oid = p.prolang where p.oid = any ($1::oid[])""";
    private static final String TYPES = """
            select t.oid,
              array[t.typelem, t.typbasetype]
                || array(select a.atttypid from pg_attribute a where a.attrelid = t.typrelid and a.attnum > 0)
                || array(select r.rngsubtype from pg_range r where t.oid in (r.rngtypid, r.rngmultitypid))
            from pg_type t where t.oid = any ($1::oid[])""";
    private static final String TYPE_NAMES = """
            select quote_ident(coalesce(e.typname, t.typname))
            from pg_type t left join pg_type e on e.oid = t.typelem and e.typarray = t.oid where t.oid = any ($1::oid[])""";
    private static final String DOMAIN_CHECKS = """
            with recursive domain(id) as (
              select unnest($1::oid[])
              union select unnest(array[t.typbasetype, t.typelem]) from pg_type t join domain on t.oid = domain.id)
            select pg_get_constraintdef(oid) from pg_constraint
            where conrelid = 0 and contypid = any (array(table domain))""";
    private static final String CASTS = """
            select castfunc from pg_cast
            where oid >= 16384 and castfunc <> 0
              and (castsource = any ($1::oid[]) or casttarget = any ($1::oid[]) or greatest(castsource, casttarget) < 16384)""";

    private final Session session;

    /**
     * A table, view or the like.
     *
     * @param policiesApply row security is in force for the caller; a view's owner may be bound by it even if not
     */
    record Relation(
            long oid,
            TableName name,
            char kind,
            boolean logged,
            long owner,
            boolean heap,
            String definition,
            boolean hasRowSecurity,
            boolean policiesApply,
            String policies,
            List<Long> columnTypes,
            long rowType) {}

    /** Something that a name may resolve to: a relation, type, collation or function, by its initial. */
    record Named(char kind, long oid, String name) {}

    /**
     * A function or an aggregate.
     *
     * @param definer the role that it runs as, or zero for the caller
     * @param setsIdentity it runs with a role or a custom setting of its own
     * @param parts the functions that an aggregate is made of
     * @param argumentWords its arguments' names, split at any spaces in them
     */
    record Routine(
            long oid,
            String name,
            char volatility,
            String language,
            String body,
            String defaults,
            long definer,
            String definerName,
            String searchPath,
            boolean setsIdentity,
            List<Long> types,
            List<Long> parts,
            long result,
            Set<String> argumentWords) {}

    CatalogQueries(Session session) {
        this.session = session;
    }

    /** The relations, with all their children, and the partitioned tables that they are part of. */
    List<Relation> relations(Collection<Long> oids) {
        return rows(RELATIONS, oids)
                .map(row -> new Relation(
                        row.number(0),
                        new TableName(row.text(1), row.text(2)),
                        row.text(3).charAt(0),
                        row.text(4).equals("p"),
                        row.number(5),
                        row.flag(6),
                        row.text(7),
                        row.flag(8),
                        row.flag(9),
                        row.text(10),
                        row.numbers(11),
                        row.number(12)))
                .toList();
    }

    /** Those of the schemas that exist. */
    Map<String, Long> schemas(Collection<String> names) {
        return rows(SCHEMAS, names).collect(Collectors.toMap(row -> row.text(1), row -> row.number(0)));
    }

    List<Named> named(Collection<String> schemas, Mentions mentions) {
        Command command = Command.of(
                NAMED, schemas, mentions.names(), mentions.calls(), mentions.attributes(), mentions.operators());
        return session.all(command).stream()
                .map(row -> new Named(row.text(0).charAt(0), row.number(1), row.text(2)))
                .toList();
    }

    List<Routine> routines(Collection<Long> oids) {
        return rows(FUNCTIONS, oids)
                .map(row -> new Routine(
                        row.number(0),
                        row.text(1),
                        row.text(2).charAt(0),
                        row.text(3),
                        row.text(4),
                        row.text(5),
                        row.number(6),
                        row.text(7),
                        row.text(8),
                        row.flag(9),
                        row.numbers(10),
                        row.numbers(11),
                        row.number(12),
                        Words.of(row.text(13))))
                .toList();
    }

    /** The types that these are made of. */
    List<Long> typeParts(Collection<Long> oids) {
        return rows(TYPES, oids).flatMap(row -> row.numbers(1).stream()).toList();
    }

    /** As SQL, without their schemas. An array goes by the name of its elements' type. */
    List<String> typeNames(Collection<Long> oids) {
        return rows(TYPE_NAMES, oids).map(row -> row.text(0)).toList();
    }

    /** The constraints that a cast to one of these types would evaluate. */
    List<String> domainChecks(Collection<Long> types) {
        return rows(DOMAIN_CHECKS, types).map(row -> row.text(0)).toList();
    }

    /** The functions behind users' casts to or from these types, or between built-in ones. */
    List<Long> castFunctions(Collection<Long> types) {
        return session.all(Command.of(CASTS, types)).stream()
                .map(row -> row.number(0))
                .toList();
    }

    private Stream<Row> rows(String sql, Collection<?> keys) {
        return keys.isEmpty() ? Stream.empty() : session.all(Command.of(sql, keys)).stream();
    }
}
