package dev.rekindle.sql.footprint;

import com.google.common.primitives.Ints;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves one SELECT, short of its limit.
 *
 * <p>A condition from above passes to the input wherever rejecting an output row is the same as rejecting the input rows
 * behind it. That holds for DISTINCT and GROUP BY, whose outputs are terms only if they are the same for a whole group.
 * For windows and DISTINCT ON it holds only of the columns that they partition by, and for grouping sets not at all.
 */
final class QueryBlock {
    private final Select.Block block;
    private final List<Expression> orderBy;
    private final Text text;
    private final Rowset input;
    private final IntPredicate own;
    private final Expressions expressions;
    private final List<Slot> outputs = new ArrayList<>();

    QueryBlock(Select.Block block, List<Expression> orderBy, Environment environment) {
        this.block = block;
        this.orderBy = orderBy;
        text = environment.text();
        int first = text.derivation().nextVariable();
        input = FromItems.bind(block.from(), environment);
        own = text.derivation().variablesSince(first);
        expressions = new Expressions(environment.seeing(List.of(input)));
        if (text.derivation().isLenient()) {
            block.outputs().stream()
                    .map(Select.Output::alias)
                    .filter(Objects::nonNull)
                    .forEach(expressions.scope()::addAlias);
        }
    }

    Rowset bind() {
        Condition where = expressions.condition(block.where());
        Consumer<Condition> inWhere = expressions.takeSubqueries();
        block.outputs().forEach(this::addOutput);
        boolean lenient = text.derivation().isLenient();
        Condition tested = expressions.condition(block.having());
        // In a lenient dialect, a name there may be an output's even though a column has it too.
        Condition having = lenient ? Condition.always() : tested;
        block.groupBy().forEach(this::readGroupKey);
        orderBy.forEach(this::readSortKey);
        block.windows().values().forEach(window -> window.expressions().forEach(expressions::read));
        List<Set<Integer>> partitions = new ArrayList<>();
        if (!block.distinctOn().isEmpty()) {
            partitions.add(variables(block.distinctOn().stream().map(this::readSortKey)));
        }
        expressions
                .windows()
                .forEach(window ->
                        partitions.add(variables(partitionOf(window).stream().map(expressions::term))));
        if (lenient && !partitions.isEmpty() && expressions.scope().hasMetAnAlias()) {
            partitions.add(Set.of());
        }
        if (lenient && !block.groupBy().isEmpty()) {
            partitions.add(variables(block.groupBy().stream().map(this::certainKey)));
        }
        if (block.distinct() || (lenient && mayNameOutputs())) {
            outputs.forEach(output -> output.usage().use());
        }
        Consumer<Condition> elsewhere = expressions.takeSubqueries();

        // Such a query can give a row that no input row stands behind.
        boolean totals = block.groupingSets()
                || (block.groupBy().isEmpty() && (expressions.mayAggregate() || block.having() != null));
        Condition filters = Condition.all(where, totals ? Condition.always() : having);
        Condition facts = totals ? Condition.always() : Condition.all(input.facts(), filters);
        List<Slot> slots =
                totals ? outputs.stream().map(output -> output.withTerm(null)).toList() : outputs;
        return new Rowset(slots, List.of(), facts, needed -> {
            Condition passed = needed.forgetting(
                    variable -> own.test(variable) && !partitions.stream().allMatch(keys -> keys.contains(variable)));
            Condition rows = Condition.all(passed, filters);
            input.narrow(rows);
            inWhere.accept(Condition.all(rows, input.facts()));
            elsewhere.accept(totals || lenient ? Condition.always() : Condition.all(rows, input.facts()));
        });
    }

    private void addOutput(Select.Output output) {
        if (output.expression() instanceof Expression.Star star) {
            outputs.addAll(expressions.scope().expand(star.qualifier()));
            return;
        }
        Slot slot = Slot.opaque(output.alias() != null ? output.alias() : nameOf(output.expression()), List.of());
        expressions.read(output.expression(), slot.usage());
        if (output.expression() instanceof Expression.Name name) {
            slot.usage().passesOn(expressions.scope().resolve(name).usage());
        }
        outputs.add(slot.withTerm(expressions.term(output.expression())));
    }

    /** The name that PostgreSQL gives an output with no alias, in the cases where that is simple. */
    private static @Nullable String nameOf(Expression expression) {
        if (expression instanceof Expression.Cast cast) {
            return nameOf(cast.operand());
        }
        if (expression instanceof Expression.Call call) {
            return call.name().equals("trim") || call.name().equals("extract") ? null : call.name();
        }
        return expression instanceof Expression.Name name ? name.name() : null;
    }

    /** Whether something may use an output without that having been noted, as GROUP BY ALL does. */
    private boolean mayNameOutputs() {
        return expressions.scope().hasMetAnAlias()
                || !block.groupBy().isEmpty()
                || block.groupingSets()
                || !orderBy.isEmpty();
    }

    /** The term of a group key that has been read, unless its name could mean a column or an output. */
    private @Nullable Term certainKey(Expression key) {
        if (key instanceof Expression.Name name && name.qualifier().isEmpty()) {
            Slot column = expressions.scope().local(name.name());
            Set<Optional<Term>> meanings = Stream.concat(
                            Stream.ofNullable(column),
                            outputs.stream().filter(output -> name.name().equals(output.name())))
                    .map(slot -> Optional.ofNullable(slot.term()))
                    .collect(Collectors.toSet());
            return meanings.size() == 1 ? meanings.iterator().next().orElse(null) : null;
        }
        return key instanceof Expression.Literal ? readSortKey(key) : expressions.term(key);
    }

    /** Here an input column comes before an output of the same name. */
    private void readGroupKey(Expression key) {
        Slot column = key instanceof Expression.Name name && name.qualifier().isEmpty()
                ? expressions.scope().local(name.name())
                : null;
        if (column == null || column.name() == null) {
            readSortKey(key);
        } else {
            column.usage().use();
        }
    }

    /** Reads a position, an output's name or an expression, and returns its term if that is certain. */
    private @Nullable Term readSortKey(Expression key) {
        if (key instanceof Expression.Literal literal) {
            Integer position = Ints.tryParse(text.pin(literal));
            if (position == null
                    || position < 1
                    || position > outputs.size()
                    || !Slot.areCounted(outputs.subList(0, position))) {
                throw new NotFollowedException("a position among columns that cannot be counted");
            }
            outputs.get(position - 1).usage().use();
            return outputs.get(position - 1).term();
        }
        if (key instanceof Expression.Name name && name.qualifier().isEmpty()) {
            List<Slot> named = outputs.stream()
                    .filter(output -> name.name().equals(output.name()))
                    .toList();
            if (!named.isEmpty()) {
                named.forEach(output -> output.usage().use());
                return named.get(0).term();
            }
            if (outputs.stream().anyMatch(output -> output.name() == null)) {
                Optional.ofNullable(expressions.scope().mayResolve(name.name()))
                        .ifPresent(slot -> slot.usage().use());
                return null;
            }
        }
        expressions.read(key);
        return expressions.term(key);
    }

    /** A window that builds on another cannot have a partition of its own. */
    private List<Expression> partitionOf(Select.Window window) {
        Select.Window base = window.base() == null ? null : block.windows().get(window.base());
        return (base == null ? window : base).partitionBy();
    }

    private static Set<Integer> variables(Stream<@Nullable Term> keys) {
        return keys.filter(key -> key != null && key.steps().isEmpty())
                .map(Term::variable)
                .collect(Collectors.toSet());
    }
}
