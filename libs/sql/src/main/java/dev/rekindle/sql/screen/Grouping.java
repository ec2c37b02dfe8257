package dev.rekindle.sql.screen;

import static dev.rekindle.sql.screen.Rendering.quoted;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Grouping by a table's primary key lets a query show its other columns. A substitute has no key, so they are added. */
final class Grouping {
    /** What only these read need not be grouped by, and may be of a type such as {@code json}, which cannot be. */
    private static final Set<String> AGGREGATES = Words.of("""
            any_value array_agg avg bool_and bool_or count every json_agg json_object_agg jsonb_agg jsonb_object_agg max min
            string_agg sum xmlagg""");

    private final Use use;
    private final Substitute substitute;
    private final Map<From, Substitute> byItem;
    private final Select.Block block;

    /** {@code byItem} goes by identity, and has what each relation in the text was found to be. */
    Grouping(Use use, Substitute substitute, Map<From, Substitute> byItem) {
        this.use = use;
        this.substitute = substitute;
        this.byItem = byItem;
        this.block = use.block();
    }

    /** What to add to the block's GROUP BY, as SQL. */
    List<String> dependants() {
        List<String> key = substitute.relation().primaryKey();
        Set<@Nullable String> grouped = new HashSet<>();
        block.groupBy().forEach(expression -> grouped.add(column(groupKey(expression))));
        if (key.isEmpty()
                || block.groupingSets()
                || !grouped.containsAll(key)
                || !substitute.plain().keySet().containsAll(key)) {
            return List.of();
        }
        Set<Expression> stars = Sets.newIdentityHashSet();
        block.outputs().stream()
                .map(Select.Output::expression)
                .filter(this::isStar)
                .forEach(stars::add);
        Set<Expression> shown = shown();
        Set<@Nullable String> named = new HashSet<>();
        shown.forEach(part -> named.add(column(part)));
        List<String> added = new ArrayList<>();
        substitute.columns().stream()
                .filter(column -> (!stars.isEmpty() || named.contains(column)) && !grouped.contains(column))
                .forEach(column -> added.add(quoted(use.alias()) + "." + quoted(column)));
        if (shown.stream().anyMatch(part -> isWholeRow(part) && !stars.contains(part))) {
            added.add(quoted(use.alias()) + ".*");
        }
        return added;
    }

    /** Every expression that is worked out for each group, short of those under the block's aggregates. */
    private Set<Expression> shown() {
        List<Expression> roots = new ArrayList<>(use.orderBy());
        block.outputs().forEach(output -> roots.add(output.expression()));
        roots.addAll(block.distinctOn());
        block.windows().values().forEach(window -> roots.addAll(window.expressions()));
        if (block.having() != null) {
            roots.add(block.having());
        }
        Walk aggregated = new Walk();
        for (Expression part : Walk.parts(roots)) {
            if (part instanceof Expression.Call call && call.window() == null && AGGREGATES.contains(call.name())) {
                aggregated.expression(call);
            }
        }
        return Sets.difference(new Walk().expressions(roots).seen, aggregated.seen);
    }

    private Expression groupKey(Expression key) {
        if (key instanceof Expression.Name name
                && name.qualifier().isEmpty()
                && block.from().stream().allMatch(item -> lacks(item, name.name()))) {
            return block.outputs().stream()
                    .filter(output -> name.name().equals(output.alias()))
                    .map(Select.Output::expression)
                    .findFirst()
                    .orElse(key);
        }
        Integer place = key instanceof Expression.Literal literal
                ? Ints.tryParse(literal.token().text())
                : null;
        boolean counted = place != null
                && place >= 1
                && place <= block.outputs().size()
                && block.outputs().stream()
                        .limit(place)
                        .noneMatch(output -> output.expression() instanceof Expression.Star);
        return place != null && counted ? block.outputs().get(place - 1).expression() : key;
    }

    /** Whether it is known to have no such column. */
    private boolean lacks(From item, String column) {
        if (item instanceof From.Join join) {
            return lacks(join.left(), column) && lacks(join.right(), column);
        } else if (item instanceof From.Aliased aliased) {
            return aliased.columns().isEmpty() && lacks(aliased.item(), column);
        }
        Substitute found = byItem.get(item);
        return found != null && !found.columns().contains(column);
    }

    /** A column that a join shares has this relation's value too, if no row of the join can be without this relation. */
    private @Nullable String column(Expression expression) {
        return expression instanceof Expression.Name name
                        && name.qualifier().isEmpty()
                        && use.sharesColumns()
                        && !use.renamesColumns()
                        && block.from().stream().anyMatch(this::isInEveryRowOf)
                ? name.name()
                : use.column(expression);
    }

    @SuppressWarnings("ReferenceEquality") // Equal items in two places are different ones.
    private boolean isInEveryRowOf(From item) {
        if (item instanceof From.Join join) {
            boolean inner = join.kind() == From.Join.Kind.INNER;
            return ((inner || join.kind() == From.Join.Kind.LEFT) && isInEveryRowOf(join.left()))
                    || ((inner || join.kind() == From.Join.Kind.RIGHT) && isInEveryRowOf(join.right()));
        }
        return item == use.named() || item == use.aliased();
    }

    private boolean isStar(Expression expression) {
        return expression instanceof Expression.Star star
                && use.alias().equals(Iterables.getLast(star.qualifier(), use.alias()));
    }

    private boolean isWholeRow(Expression expression) {
        return (expression instanceof Expression.Star star && !star.qualifier().isEmpty() && isStar(star))
                || (expression instanceof Expression.Name name
                        && name.qualifier().isEmpty()
                        && name.name().equals(use.alias())
                        && block.from().stream().allMatch(item -> lacks(item, name.name()))
                        && block.outputs().stream()
                                .noneMatch(output -> use.alias().equals(output.alias())));
    }
}
