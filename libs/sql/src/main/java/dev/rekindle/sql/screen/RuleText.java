package dev.rekindle.sql.screen;

import static dev.rekindle.sql.screen.Rendering.quoted;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.screen.Relations.Attribute;
import dev.rekindle.sql.screen.Relations.Relation;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Parsed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The query that shows what some rules leave of a relation. Its filters and masks see the source's own rows. */
final class RuleText {
    final Map<String, Attribute> plain = new LinkedHashMap<>();
    final List<String> columns = new ArrayList<>();
    final String sql;

    /**
     * Rules add up, and where two mask a column differently it is null.
     *
     * @param rows what to read the relation's rows from
     * @param absent its columns that those rows lack
     * @param rules by table, the relation's own first
     */
    RuleText(Relation relation, String rows, Set<String> absent, Map<TableName, TableRule> rules) {
        Map<String, String> masks = new HashMap<>();
        Set<String> hidden = new HashSet<>(absent);
        Set<String> present =
                relation.attributes().stream().map(Attribute::name).collect(Collectors.toSet());
        String from = "";
        for (TableName table : Lists.reverse(List.copyOf(rules.keySet()))) {
            TableRule rule = requireNonNull(rules.get(table));
            if (!present.containsAll(Sets.union(rule.masks().keySet(), rule.hidden()))) {
                // It may have been renamed, and would then be on show.
                throw Screen.refusal("A rule masks or hides a column that " + table + " does not have.");
            }
            rule.masks()
                    .forEach((column, mask) -> masks.merge(
                            column, qualified(mask, table), (one, other) -> one.equals(other) ? one : "null"));
            hidden.addAll(rule.hidden());
            from = (from.isEmpty() ? rows : "(select * from " + from + ")") + " " + quoted(table.name())
                    + (rule.filter() == null ? "" : " where " + qualified(rule.filter(), table));
        }
        boolean partlyReadable = relation.attributes().stream().anyMatch(Attribute::readable);
        List<String> outputs = new ArrayList<>();
        for (Attribute column : relation.attributes()) {
            if (hidden.contains(column.name()) || (partlyReadable && !column.readable())) {
                continue;
            }
            String mask = masks.get(column.name());
            columns.add(column.name());
            if (mask == null) {
                plain.put(column.name(), column);
                outputs.add(quoted(column.name()));
            } else {
                outputs.add((isNull(mask) ? "null::" + column.type() : mask) + " as " + quoted(column.name()));
            }
        }
        sql = "select " + String.join(", ", outputs) + " from " + from;
    }

    static boolean isNull(String mask) {
        return CharMatcher.anyOf("( )").trimFrom(mask).equals("null");
    }

    /** A table with no schema is in the ruled table's, whatever the caller's search path and common tables are. */
    static String qualified(String expression, TableName ruled) {
        List<Token> tokens = Lexer.tokens(expression);
        Rendering rendering = new Rendering(tokens);
        Parsed<Expression> parsed = Parsed.expression(tokens);
        for (Use use : new Walk().expression(parsed.tree()).uses) {
            if (use.named().schema() == null) {
                rendering.insert(parsed.spanOf(use.named()).end() - 1, quoted(ruled.schema()) + ".");
            }
        }
        return "(" + rendering.text() + ")";
    }
}
