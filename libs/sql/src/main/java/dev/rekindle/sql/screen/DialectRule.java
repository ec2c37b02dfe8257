package dev.rekindle.sql.screen;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.dialect.Dictionary;
import dev.rekindle.sql.dialect.Dictionary.Relation;
import dev.rekindle.sql.dialect.Quoting;
import dev.rekindle.sql.dialect.Translation;
import dev.rekindle.sql.footprint.Catalog;
import dev.rekindle.sql.footprint.SqlType;
import dev.rekindle.sql.screen.DialectScreen.Shown;
import dev.rekindle.sql.tree.NotFollowedException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One caller's rule on a relation of a source that is not PostgreSQL. Its filter and masks are quoted as in standard SQL, and
 * see the source's own rows.
 *
 * @param alias what the rule calls the relation
 */
record DialectRule(String alias, TableRule rule, Relation relation, Dictionary dictionary) {
    private static final Pattern PLAIN = Pattern.compile("'(?:[^']++|'')*+'");

    /** The query that shows what it leaves of these rows, which lack some of the relation's columns. */
    String select(String rows, Set<String> absent) {
        Map<String, String> masks = masks();
        if (!columns().keySet().containsAll(Sets.union(masks.keySet(), hidden()))) {
            // It may have been renamed, and would then be on show.
            throw Screen.refusal("A rule masks or hides a column that " + relation.name() + " does not have.");
        }
        StringJoiner outputs = new StringJoiner(", ");
        columns().forEach((key, column) -> {
            String name = Quoting.name(column.name(), dictionary.dialect());
            String mask = masks.get(key);
            if (!hidden().contains(key) && !absent.contains(key)) {
                outputs.add(
                        mask == null
                                ? name
                                : (RuleText.isNull(mask) ? "case when 1 = 0 then " + name + " end" : expression(mask))
                                        + " as " + name);
            }
        });
        return "select " + outputs + " from " + rows + " " + Quoting.name(alias, dictionary.dialect())
                + (rule.filter() == null ? "" : " where " + expression(rule.filter()));
    }

    /** In lower case. */
    Set<String> hidden() {
        return rule.hidden().stream().map(Translation::folded).collect(Collectors.toSet());
    }

    Map<String, Catalog.Attribute> plain() {
        Set<String> changed = Sets.union(masks().keySet(), hidden());
        return Map.copyOf(Maps.filterKeys(columns(), name -> !changed.contains(name)));
    }

    boolean isZoneProof() {
        TableRule folded = new TableRule(
                rule.filter() == null ? null : Translation.folded(rule.filter()),
                Maps.transformValues(rule.masks(), Translation::folded),
                Set.of());
        return ZoneProof.holdsFor(relation.name(), folded, (schema, name) -> {
            List<Relation> found = dictionary.find(schema, name);
            if (found.size() != 1 || (found.get(0).storage() == Dictionary.Storage.VIEW)) {
                throw new NotFollowedException("a view");
            }
            Map<String, Relations.Time> times = new HashMap<>();
            found.get(0).columns().forEach(column -> times.put(Translation.folded(column.name()), timeIn(column)));
            return new Relations.Outline(times, null);
        });
    }

    /** MySQL compares even two instants in the session's zone, and a type that is not followed may hold one. */
    private static Relations.Time timeIn(Catalog.Attribute column) {
        return Set.of(SqlType.DATE, SqlType.TIMESTAMP, SqlType.TIMESTAMPTZ, SqlType.COMPOSITE)
                        .contains(column.type())
                ? Relations.Time.OTHER
                : Relations.Time.NONE;
    }

    private Map<String, Catalog.Attribute> columns() {
        Map<String, Catalog.Attribute> columns = new LinkedHashMap<>();
        relation.columns().forEach(column -> columns.put(Translation.folded(column.name()), column));
        return columns;
    }

    /** A column that is masked under two spellings shows nothing. */
    private Map<String, String> masks() {
        Map<String, String> masks = new HashMap<>();
        rule.masks().forEach((column, mask) -> masks.merge(Translation.folded(column), mask, (one, other) -> "null"));
        return masks;
    }

    /** In the source's own quoting, and with the schema of each table that it reads. */
    private String expression(String standard) {
        Dialect dialect = dictionary.dialect();
        String text = Lexer.tokens(standard).stream().map(this::quoted).collect(joining(" ", "select (", ")"));
        DialectRewriting query = new DialectRewriting(Translation.of(text, dialect), dialect);
        query.substitute(
                named -> new Shown(
                        dictionary.nameOf(
                                query.find(named, dictionary, relation.name().schema())
                                        .name()),
                        true,
                        Map.of(),
                        Set.of(),
                        false),
                List.of());
        return query.text().substring("select ".length());
    }

    private String quoted(Token token) {
        String text = token.text();
        if (dictionary.dialect() != Dialect.MYSQL) {
            return text;
        }
        if (token.kind() == Token.Kind.STRING && PLAIN.matcher(text).matches()) {
            return text.replace("\\", "\\\\");
        }
        if (token.kind() == Token.Kind.STRING || token.is("||") || (token.name() == null && text.contains("#"))) {
            throw Screen.refusal(
                    "A rule on %s has ||, # or a string that is not plain. MySQL reads those otherwise: use concat() or OR."
                            .formatted(relation.name()));
        }
        return token.kind() == Token.Kind.QUOTED_NAME
                ? Quoting.name(requireNonNull(token.name()), Dialect.MYSQL)
                : text;
    }
}
