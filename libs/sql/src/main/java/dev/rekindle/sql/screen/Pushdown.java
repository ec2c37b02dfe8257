package dev.rekindle.sql.screen;

import static dev.rekindle.sql.screen.Rendering.quoted;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multiset;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.screen.Relations.Attribute;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Parsed;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Copies a query's own conditions behind a barrier, so that indexes and partitions still serve it.
 *
 * <p>There they meet hidden rows, so only those that cannot fail on any row are copied: a built-in comparison of a plain
 * column with a constant, which the planner evaluates before it reads anything, or with a stored column of the same kind
 * in an outer query. All of them reject nulls, which makes them safe on either side of an outer join.
 */
final class Pushdown {
    private static final Set<String> COMPARISONS = Words.of("= <> < <= > >=");
    private static final Set<String> INTEGERS = Words.of("smallint integer bigint");
    private static final Set<String> TEXTS = Set.of("text", "character varying");
    private static final Set<String> OTHER_TYPES = Set.of(
            "numeric",
            "real",
            "double precision",
            "boolean",
            "character",
            "uuid",
            "date",
            "timestamp without time zone",
            "timestamp with time zone");
    private static final Set<String> CONSTANT_CALLS =
            Words.of("now date date_trunc make_date make_interval timezone to_date to_timestamp");
    private static final int MAX_CONSTANT_PARTS = 100_000;

    private final Parsed<Select> parsed;
    private final Rendering rendering;
    private final List<Token> tokens;
    private final Predicate<String> mayRepeat;
    private final Map<String, Map.Entry<Use, Substitute>> storedByAlias = new HashMap<>();
    private int constantParts;

    /** {@code mayRepeat} says of a parameter that an earlier copy of it cannot change the type that it is given. */
    Pushdown(
            Parsed<Select> parsed,
            List<Token> tokens,
            Rendering rendering,
            Multiset<String> aliases,
            Map<Use, Substitute> substitutes,
            Predicate<String> mayRepeat) {
        this.parsed = parsed;
        this.tokens = tokens;
        this.rendering = rendering;
        this.mayRepeat = mayRepeat;
        substitutes.forEach((use, substitute) -> {
            if (aliases.count(use.alias()) == 1 && !substitute.relation().view()) {
                storedByAlias.put(use.alias(), Map.entry(use, substitute));
            }
        });
    }

    List<String> conditions(Use use, Substitute substitute) {
        List<String> copies = new ArrayList<>();
        for (Expression condition : use.conditions()) {
            if (condition instanceof Expression.Binary binary && COMPARISONS.contains(binary.operator())) {
                Attribute left = column(binary.left(), use, substitute);
                Attribute right = column(binary.right(), use, substitute);
                String value = left != null
                        ? value(binary.right(), left, use)
                        : right == null ? null : value(binary.left(), right, use);
                if (value != null) {
                    copies.add(String.join(
                            " ",
                            left == null ? value : quoted(left.name()),
                            binary.operator(),
                            left == null ? quoted(requireNonNull(right).name()) : value));
                }
            } else if (condition instanceof Expression.In in) {
                Attribute column = column(in.operand(), use, substitute);
                if (column != null && in.items().stream().allMatch(this::isConstant)) {
                    copies.add(in.items().stream()
                            .map(item -> constant(item, column))
                            .collect(joining(", ", quoted(column.name()) + " in (", ")")));
                }
            } else if (condition instanceof Expression.Quantified any
                    && any.operator().equals("=")
                    && !any.all()) {
                Attribute column = column(any.operand(), use, substitute);
                if (column != null && isConstant(any.elements())) {
                    String cast = column.type().equals("bigint") ? "::int8[]" : "";
                    copies.add("%s = any ((%s)%s)".formatted(quoted(column.name()), text(any.elements()), cast));
                }
            }
        }
        return copies;
    }

    private static @Nullable Attribute column(Expression expression, Use use, Substitute substitute) {
        String name = use.column(expression);
        Attribute column = name == null ? null : substitute.plain().get(name);
        return column != null && family(column) != null ? column : null;
    }

    private static @Nullable String family(Attribute column) {
        String type = column.type();
        if (INTEGERS.contains(type)) {
            return "integer";
        }
        return TEXTS.contains(type) ? "text" : OTHER_TYPES.contains(type) ? type : null;
    }

    private @Nullable String value(Expression expression, Attribute column, Use use) {
        if (isConstant(expression)) {
            return constant(expression, column);
        }
        if (!(expression instanceof Expression.Name name) || name.qualifier().size() != 1) {
            return null;
        }
        Map.Entry<Use, Substitute> outer = storedByAlias.get(name.qualifier().get(0));
        if (outer == null || isSame(outer.getKey().block(), use.block())) {
            return null;
        }
        Attribute other = column(name, outer.getKey(), outer.getValue());
        boolean comparable = other != null
                && Objects.equals(family(other), family(column))
                && other.defaultCollation()
                && column.defaultCollation();
        return comparable ? quoted(name.qualifier().get(0)) + "." + quoted(name.name()) : null;
    }

    @SuppressWarnings("ReferenceEquality") // Equal blocks in two places are different ones.
    private static boolean isSame(Select.Block one, Select.Block other) {
        return one == other;
    }

    /** Against an {@code oid}, a bigint column would be cast, and that fails for some rows. Adding to one fails at once. */
    private String constant(Expression constant, Attribute column) {
        boolean mayBeOid = column.type().equals("bigint") && !(constant instanceof Expression.Literal);
        return (mayBeOid ? "((%s) + 0::int8)" : "(%s)").formatted(text(constant));
    }

    private String text(Expression expression) {
        return rendering.original(requireNonNull(parsed.spanOf(expression)));
    }

    private boolean isConstant(Expression expression) {
        Parsed.Span span = parsed.spanOf(expression);
        return span != null
                && hasConstantParts(expression)
                && tokens.subList(span.start(), span.end()).stream()
                        .allMatch(token -> token.kind() != Token.Kind.PARAMETER || mayRepeat.test(token.text()));
    }

    private boolean hasConstantParts(Expression expression) {
        boolean fits = expression instanceof Expression.Literal
                || expression instanceof Expression.Parameter
                || expression instanceof Expression.Keyword
                || expression instanceof Expression.Other
                || (expression instanceof Expression.Binary binary && "+-*".contains(binary.operator()))
                || (expression instanceof Expression.Cast cast
                        && !cast.type().name().isEmpty())
                || (expression instanceof Expression.Call call
                        && (call.schema() == null || call.schema().equals(Expression.Call.BUILT_IN))
                        && CONSTANT_CALLS.contains(call.name()));
        return fits
                && ++constantParts <= MAX_CONSTANT_PARTS
                && expression.operands().stream().allMatch(this::hasConstantParts);
    }
}
