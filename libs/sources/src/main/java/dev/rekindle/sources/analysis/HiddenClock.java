package dev.rekindle.sources.analysis;

import com.google.common.collect.Sets;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sources.analysis.CatalogQueries.Named;
import dev.rekindle.sources.analysis.CatalogQueries.Relation;
import dev.rekindle.sources.analysis.CatalogQueries.Routine;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.sql.Conversions;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Mentions;
import dev.rekindle.sql.MovingDates;
import dev.rekindle.sql.TimeCasts;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds text that is made into a date or a time while a query runs, since that reads the clock if the text is
 * {@code now} or {@code today}. PostgreSQL judges the statement, its views and its policies by parsing them. A function's
 * body cannot be parsed on its own, so it is suspect if it both converts to a time and has text within reach.
 */
final class HiddenClock {
    private static final String HOLDING_TIME = """
            with recursive part(whole, id) as (
              select id, id from unnest($1::oid[]) id
              union select part.whole, unnest(array[t.typelem, t.typbasetype]
                  || array(select a.atttypid from pg_attribute a where a.attrelid = t.typrelid and a.attnum > 0)
                  || array(select r.rngsubtype from pg_range r where t.oid in (r.rngtypid, r.rngmultitypid)))
                from part join pg_type t on t.oid = part.id)
            select w.oid, w.typname, w.typtype = 'c' from pg_type w
            where w.oid = any (array(select whole from part join pg_type t on t.oid = part.id
                                     where (t.typcategory = 'D' and t.typtype = 'b' and ($2::bool or t.typname <> 'date'))
                                       or t.typname like 'any%'))""";
    /** Such a cast needs no mention, and reads the text of a label. */
    private static final String SILENT_CASTS = """
            select exists (select from pg_cast k join pg_type t on t.oid = k.casttarget
                           where k.oid >= 16384 and k.castmethod = 'i' and k.castcontext <> 'e' and t.typcategory = 'D'
                             and (k.castsource < 16384 or k.castsource = any ($1::oid[])))""";
    /** Only the node for a conversion through text has these three fields in a row. */
    private static final String CONVERTING = """
            select c.oid from unnest($1::oid[]) c(oid)
            where exists (
              select from (select ev_action::text from pg_rewrite where ev_class = c.oid
                           union all select polqual::text from pg_policy where polrelid = c.oid) d(tree),
                regexp_matches(d.tree, ':resulttype ([0-9]+) :resultcollid [0-9]+ :coerceformat', 'g') m
                join pg_type t on t.oid = m[1]::oid
              where t.typcategory not in ('B', 'E', 'N', 'S', 'T', 'U'))""";

    private static final String HAS_TEXT = """
            select exists (select from pg_type r join pg_attribute a on a.attrelid = r.typrelid
                             join pg_type t on t.oid = a.atttypid
                           where r.oid = any ($1::oid[]) and a.attnum > 0 and ($2::bool or a.attname = any ($3::name[]))
                             and t.typcategory not in ('B', 'D', 'N', 'T'))
              or exists (select from pg_proc p join pg_type t on t.oid = p.prorettype
                         where p.proname = any ($4::name[]) and (p.oid >= 16384 or p.proname not in ('min', 'max'))
                           and (t.typcategory not in ('B', 'D', 'N', 'P', 'R', 'T') or t.typname = 'record'))
              or exists (select from pg_type t where t.typname = any ($3::name[]) and t.typcategory in ('A', 'E', 'S', 'U'))
              or exists (select from pg_type t where t.oid = any ($5::oid[]) and t.typcategory not in ('B', 'D', 'N', 'T'))""";
    private static final Set<String> WORDS_FOR_TEXT =
            Words.of("character nchar trim user current_user current_role session_user current_schema sqlerrm");

    private static final Command SAVEPOINT = Command.of("savepoint probe");
    private static final Command UNDO = Command.of("rollback to probe");
    private static final Command RELEASE = Command.of("release probe");

    private final Session session;
    private final Set<Long> reachedTypes;
    private final Collection<Relation> relations;
    private final Set<Long> timeTypes = new HashSet<>();
    private final TimeCasts.Types types;

    /** The types to look for. A date that is made from the clock holds until midnight. */
    enum Targets {
        DATES_AND_TIMES,
        TIMES
    }

    /** @param named whatever the names in any of the texts resolve to */
    HiddenClock(
            Session session,
            Collection<Named> named,
            Set<Long> reachedTypes,
            Collection<Relation> relations,
            Collection<Routine> routines,
            Targets targets) {
        this.session = session;
        this.reachedTypes = reachedTypes;
        this.relations = relations;
        Set<Long> asked = new HashSet<>();
        named.stream().filter(name -> name.kind() == 't').forEach(type -> asked.add(type.oid()));
        routines.forEach(routine -> asked.addAll(routine.types()));
        Set<String> times = new HashSet<>();
        Set<String> rows = new HashSet<>();
        for (Row type : session.all(Command.of(HOLDING_TIME, asked, targets == Targets.DATES_AND_TIMES))) {
            timeTypes.add(type.number(0));
            (type.flag(2) ? rows : times).add(type.text(1));
        }
        times.removeIf(name -> name.startsWith("any"));
        Set<String> usersNames = named.stream()
                .filter(name -> name.oid() >= BuiltIns.FIRST_USER_OID && (name.kind() == 'f' || name.kind() == 't'))
                .map(Named::name)
                .collect(Collectors.toSet());
        types = new TimeCasts.Types(times, rows, usersNames);
    }

    boolean isInStatement(String sql, List<Integer> parameterTypes, String searchPath) {
        return session.one(Command.of(SILENT_CASTS, reachedTypes)).flag(0)
                || isIn(Lexer.tokens(sql), true, probe -> !parses(probe, parameterTypes, searchPath));
    }

    /** The stored tree is asked first, since the caller may lack the rights to parse a definition. */
    boolean isInViewsOrPolicies(Predicate<Relation> policiesApply) {
        List<Relation> defined = relations.stream()
                .filter(relation -> !relation.definition().isEmpty() || policiesApply.test(relation))
                .toList();
        if (defined.isEmpty()) {
            return false;
        }
        Set<Long> converting =
                session
                        .all(Command.of(
                                CONVERTING, defined.stream().map(Relation::oid).toList()))
                        .stream()
                        .map(row -> row.number(0))
                        .collect(Collectors.toSet());
        return defined.stream().anyMatch(relation -> {
            String sql = relation.definition().isEmpty()
                    ? "select %s from %s.%s"
                            .formatted(
                                    relation.policies(),
                                    quoted(relation.name().schema()),
                                    quoted(relation.name().name()))
                    : relation.definition();
            List<Token> tokens = Lexer.tokens(sql);
            return converting.contains(relation.oid())
                    ? isIn(tokens, false, probe -> !parses(probe, List.of(), "pg_catalog"))
                    : new Conversions(tokens, types).readsTimeFromDocument();
        });
    }

    boolean isIn(Routine routine) {
        List<Token> body = Lexer.tokens(routine.body());
        Conversions conversions = new Conversions(body, types);
        boolean assigns = routine.language().equals("plpgsql")
                && (conversions.declaresTime()
                        || (timeTypes.contains(routine.result()) && conversions.returnsExpression())
                        || (!Collections.disjoint(timeTypes, routine.types())
                                && conversions.assignsTo(routine.argumentWords())));
        return (assigns && hasText(routine.body(), routine.types()))
                || isIn(body, false, probe -> hasText(routine.body(), routine.types()))
                || isIn(Lexer.tokens(routine.defaults()), false, probe -> hasText(routine.defaults(), List.of()));
    }

    /** A domain's check, whose value may be of any type. */
    boolean isInCheck(String sql) {
        return isIn(Lexer.tokens(sql), false, probe -> true);
    }

    private boolean isIn(List<Token> sql, boolean isStatement, Predicate<String> failsProbe) {
        TimeCasts casts = new TimeCasts(sql, types, isStatement);
        return casts.isDoubtful()
                || new Conversions(sql, types).readsTimeFromDocument()
                || casts.settings().stream().anyMatch(this::isMovingSetting)
                || casts.probe().filter(failsProbe).isPresent();
    }

    /** An analysis is kept only for as long as the caller's settings and the source's defaults stay the same. */
    private boolean isMovingSetting(String name) {
        return MovingDates.mayBeIn(session.one(Command.of("select current_setting($1, true)", name))
                .text(0));
    }

    private boolean hasText(String sql, List<Long> argumentTypes) {
        Mentions mentions = Mentions.in(sql);
        Set<String> relationNames =
                relations.stream().map(relation -> relation.name().name()).collect(Collectors.toSet());
        boolean anyColumn = new Conversions(Lexer.tokens(sql), types).readsUnnamedColumns(relationNames);
        Set<String> functions = Sets.union(mentions.calls(), mentions.attributes());
        return mentions.operators().contains("||")
                || !Collections.disjoint(mentions.operators(), types.usersNames())
                || !Collections.disjoint(mentions.names(), WORDS_FOR_TEXT)
                || session.one(Command.of(
                                HAS_TEXT, reachedTypes, anyColumn, mentions.names(), functions, argumentTypes))
                        .flag(0);
    }

    private boolean parses(String probe, List<Integer> parameterTypes, String searchPath) {
        session.run(List.of(SAVEPOINT, Command.set("search_path", searchPath)));
        boolean parsed = true;
        try {
            session.describe(probe, parameterTypes);
        } catch (RekindleException refused) {
            if (!session.isReady() || refused.code() == ErrorCode.QUERY_TIMEOUT) {
                throw refused;
            }
            parsed = false;
        }
        session.run(List.of(UNDO, RELEASE));
        return parsed;
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
