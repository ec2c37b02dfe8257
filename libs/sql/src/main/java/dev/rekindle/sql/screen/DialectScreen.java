package dev.rekindle.sql.screen;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.dialect.Dictionary;
import dev.rekindle.sql.dialect.Dictionary.Relation;
import dev.rekindle.sql.dialect.Dictionary.Storage;
import dev.rekindle.sql.dialect.Named;
import dev.rekindle.sql.dialect.Quoting;
import dev.rekindle.sql.dialect.Reach;
import dev.rekindle.sql.dialect.Translation;
import dev.rekindle.sql.footprint.Catalog;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.NotFollowedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a caller's rules into a query for a source that is not PostgreSQL, as {@link Screen} does for one that is.
 *
 * <p>Nothing rests on the parser having found every relation. Each one that it did find is written with its schema, and the
 * outcome must be run with no default schema, so that any other fails. Then every name that has a schema is checked.
 */
public final class DialectScreen {
    private static final int MAX_SUBSTITUTES = 200;
    private static final Pattern OWN_NAME = Pattern.compile(Screen.PREFIX + "\\w+");
    /** A rule that names no schema has this one, which here stands for the default. */
    private static final String USUAL_SCHEMA = "public";

    private final Dictionary dictionary;
    private final Dialect dialect;
    private final @Nullable String timeSetting;
    private final List<Integer> paramTypes;
    private final Function<String, List<String>> describe;
    private final Map<TableName, DialectRule> rules = new HashMap<>();
    private final Map<TableName, Shown> shown = new HashMap<>();
    private final Map<TableName, Relation> assumed = new HashMap<>();
    private final List<String> commonTables = new ArrayList<>();
    private int views;

    /**
     * The outcome.
     *
     * @param assumed the definitions on which it rests
     * @param ruled some rule applies to it
     */
    public record Screened(String sql, List<Relation> assumed, boolean ruled) {}

    /**
     * What a caller reads in a relation's place.
     *
     * @param plain by name in lower case, the columns that it shows as they are stored
     * @param hidden the names, in lower case, that it lacks
     * @param barrier it leaves rows out, so nothing of the caller's may be evaluated before it has
     */
    record Shown(
            String table,
            boolean replaced,
            Map<String, Catalog.Attribute> plain,
            Set<String> hidden,
            boolean barrier) {}

    private DialectScreen(
            Dictionary dictionary,
            Restrictions restrictions,
            List<Integer> paramTypes,
            Function<String, List<String>> describe) {
        this.dictionary = dictionary;
        this.dialect = dictionary.dialect();
        this.timeSetting = restrictions.timeSetting();
        this.paramTypes = paramTypes;
        this.describe = describe;
        if (dialect == Dialect.UNKNOWN && !restrictions.tables().isEmpty()) {
            throw Screen.refusal("You have rules on this source, and they cannot be enforced in its dialect of SQL.");
        }
        restrictions.tables().forEach(this::place);
    }

    /** {@code describe} has the source check a query that holds rules, and gives the names of its columns. */
    public static Screened of(
            Statement statement,
            List<Integer> paramTypes,
            Restrictions restrictions,
            Dictionary dictionary,
            Function<String, List<String>> describe) {
        if (!statement.isQuery()) {
            throw Screen.refusal("Only an administrator may use SHOW, DESCRIBE or EXPLAIN on this source.");
        }
        Translation model = Translation.of(statement.text(), dictionary.dialect());
        model.tokens().forEach(Screen::requireUnreserved);
        try {
            DialectScreen screen = new DialectScreen(dictionary, restrictions, paramTypes, describe);
            DialectRewriting query = screen.rewrite(model, null);
            screen.requireHarmless(statement.text());
            // A name and a bracket may have come together where a hint was left out.
            screen.requireHarmless(query.text());
            String sql = screen.commonTables.isEmpty() ? query.text() : query.textWith(screen.head());
            List<Relation> assumed = screen.assumed.values().stream()
                    .sorted(Comparator.comparing(relation -> relation.name().toString()))
                    .toList();
            return new Screened(sql, assumed, !screen.commonTables.isEmpty());
        } catch (NotFollowedException obstacle) {
            throw Screen.unfollowed(obstacle);
        }
    }

    private void place(TableName table, TableRule rule) {
        List<Relation> found = new ArrayList<>(dictionary.find(table.schema(), table.name()));
        if (table.schema().equals(USUAL_SCHEMA)) {
            found.addAll(dictionary.find(dictionary.defaultSchema(), table.name()));
        }
        if (found.isEmpty()) {
            // It may have been renamed, and would then be on show.
            throw Screen.refusal("A rule names %s, which the source does not have.".formatted(table.name()));
        }
        for (Relation relation : found) {
            assumed.put(relation.name(), relation);
            DialectRule other = rules.put(relation.name(), new DialectRule(table.name(), rule, relation, dictionary));
            if (other != null && !other.rule().equals(rule)) {
                throw Screen.refusal("Rules name %s in two ways. Spell it alike in all.".formatted(relation.name()));
            }
        }
    }

    private DialectRewriting rewrite(Translation model, @Nullable String ofView) {
        DialectRewriting text = new DialectRewriting(model, dialect);
        text.substitute(named -> shownFor(text.find(named, dictionary, ofView)), paramTypes);
        requireNoWayAround(text.text());
        return text;
    }

    private Shown shownFor(Relation relation) {
        Shown known = shown.get(relation.name());
        if (known == null) {
            known = show(relation);
            shown.put(relation.name(), known);
        }
        return known;
    }

    private Shown show(Relation relation) {
        if (relation.storage() == Storage.SYSTEM) {
            throw SystemCatalog.refusal(relation.name());
        }
        assumed.put(relation.name(), relation);
        Shown rows = readsRules(relation)
                ? expand(relation)
                : new Shown(dictionary.nameOf(relation.name()), false, Map.of(), Set.of(), false);
        DialectRule rule = rules.get(relation.name());
        if (rule == null) {
            return rows;
        }
        if (timeSetting != null && !rule.isZoneProof()) {
            throw Screen.zoneRefusal(relation.name(), timeSetting);
        }
        String table = add(rule.select(rows.table(), rows.hidden()));
        columnsOf(table);
        return new Shown(
                table,
                true,
                relation.storage() == Storage.VIEW ? Map.of() : rule.plain(),
                Sets.union(rows.hidden(), rule.hidden()),
                rule.rule().filter() != null);
    }

    /** Whether it is a view over something that has rules. One that might be is refused. */
    private boolean readsRules(Relation relation) {
        if (rules.isEmpty()) {
            return false;
        }
        Reach reach = Reach.of(relation, dictionary);
        reach.relations().forEach(read -> assumed.put(read.name(), read));
        if (!reach.isKnown()) {
            throw Screen.refusal("Rekindle cannot tell all that %s reads, so it is closed to callers who have rules."
                    .formatted(relation.name()));
        }
        return reach.relations().stream().skip(1).anyMatch(read -> rules.containsKey(read.name()));
    }

    private Shown expand(Relation view) {
        if (++views > MAX_SUBSTITUTES) {
            throw new NotFollowedException("more than " + MAX_SUBSTITUTES + " views over tables that have rules");
        }
        DialectRewriting body = rewrite(
                Translation.of(requireNonNull(view.definition()), dialect),
                view.name().schema());
        List<String> names = Lists.transform(view.columns(), Catalog.Attribute::name);
        if (view.renames() && body.lacksColumns()) {
            throw Screen.refusal("The view %s names its columns by place, and some are hidden.".formatted(view.name()));
        }
        body.removeHiddenOutputs();
        String table = add(
                view.renames()
                        ? names.stream()
                                .map(name -> Quoting.name(name, dialect))
                                .collect(joining(", ", "select * from (" + body.text() + ") v(", ")"))
                        : body.text());
        Set<String> hidden = new HashSet<>(Lists.transform(names, Translation::folded));
        columnsOf(table).forEach(name -> hidden.remove(Translation.folded(name)));
        return new Shown(table, true, Map.of(), hidden, false);
    }

    /** Checks rewritten SQL by the source's own reading of it, and by every pair of names that has a dot between. */
    private void requireNoWayAround(String sql) {
        Named named = dictionary.namedIn(sql);
        // DuckDB would take a name that is no table's for a file's.
        if (dialect == Dialect.DUCKDB
                && !Stream.concat(named.relations().stream(), named.maybe().stream())
                        .allMatch(this::isAccountedFor)) {
            throw new NotFollowedException("a name that is no table's");
        }
        List<From.Named> suspects = new ArrayList<>(named.relations());
        Named.namesIn(Lexer.tokens(sql, dialect)).stream()
                .filter(name -> name.schema() != null)
                .forEach(suspects::add);
        for (From.Named suspect : suspects) {
            for (Relation relation : dictionary.resolve(suspect.schema(), suspect.name(), null)) {
                if (shownFor(relation).replaced()) {
                    throw Screen.refusal(
                            "The query names %s where its rules cannot be applied. Give the table an alias."
                                    .formatted(relation.name()));
                }
            }
        }
    }

    private boolean isAccountedFor(From.Named name) {
        return name.schema() == null
                ? OWN_NAME.matcher(name.name()).matches()
                : !dictionary.find(name.schema(), name.name()).isEmpty();
    }

    private void requireHarmless(String sql) {
        for (String function : new TreeSet<>(dictionary.namedIn(sql).functions())) {
            Dictionary.Behaviour behaviour = dictionary.function(function);
            if (behaviour == Dictionary.Behaviour.UNKNOWN || behaviour == Dictionary.Behaviour.READS_FILES) {
                throw Screen.refusal(
                        function.equals(Named.UNFOLLOWED)
                                ? "Only an administrator may run SQL that Rekindle cannot follow."
                                : "Only an administrator may run a query that could call " + function + "().");
            }
        }
    }

    private String add(String query) {
        String table = Screen.PREFIX + commonTables.size();
        commonTables.add(table + (dialect == Dialect.DUCKDB ? " as not materialized (" : " as (") + query + ")");
        return table;
    }

    /** It fails if the source rejects the common table. */
    private List<String> columnsOf(String table) {
        return describe.apply("with " + head() + " select * from " + table);
    }

    private String head() {
        return String.join(", ", commonTables);
    }
}
