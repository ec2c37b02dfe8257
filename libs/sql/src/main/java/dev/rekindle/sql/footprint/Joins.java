package dev.rekindle.sql.footprint;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.From.Join;
import dev.rekindle.sql.tree.NotFollowedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Passes conditions through joins.
 *
 * <p>A row on the optional side of an outer join matters in two ways: it is in the rows that it matches, and it keeps a
 * row of NULLs out. So a condition from above reaches it only if that condition rejects the NULLs, which makes the join
 * an inner one. The join's own condition narrows the optional side alone.
 */
final class Joins {
    private Joins() {}

    private record Side(Rowset rows, IntPredicate variables) {
        static Side bind(From item, List<Rowset> earlier, Environment environment) {
            int first = environment.derivation().nextVariable();
            Rowset rows = FromItems.bind(item, earlier, environment);
            return new Side(rows, environment.derivation().variablesSince(first));
        }
    }

    static Rowset product(List<Rowset> items) {
        return new Rowset(
                items.stream().flatMap(item -> item.slots().stream()).toList(),
                items.stream().flatMap(item -> item.qualified().stream()).toList(),
                Condition.all(Lists.transform(items, Rowset::facts)),
                needed -> {
                    for (int i = 0; i < items.size(); i++) {
                        List<Condition> others = new ArrayList<>(Lists.transform(items, Rowset::facts));
                        others.set(i, needed);
                        items.get(i).narrow(Condition.all(others));
                    }
                });
    }

    static Rowset bind(Join join, List<Rowset> earlier, Environment environment) {
        Side left = Side.bind(join.left(), earlier, environment);
        Side right = Side.bind(
                join.right(),
                ImmutableList.<Rowset>builder().addAll(earlier).add(left.rows()).build(),
                environment);
        Expressions expressions = new Expressions(environment.seeing(List.of(left.rows(), right.rows())));
        List<Condition> conditions = new ArrayList<>(List.of(expressions.condition(join.on())));
        List<Slot> slots = merge(join, left.rows().slots(), right.rows().slots(), conditions, environment.derivation());
        Condition on = Condition.all(conditions);
        Consumer<Condition> subqueries = expressions.takeSubqueries();

        boolean keepsLeft = join.kind() == Join.Kind.LEFT || join.kind() == Join.Kind.FULL;
        boolean keepsRight = join.kind() == Join.Kind.RIGHT || join.kind() == Join.Kind.FULL;
        Condition facts = Condition.all(
                keepsRight ? Condition.always() : left.rows().facts(),
                keepsLeft ? Condition.always() : right.rows().facts(),
                keepsLeft || keepsRight ? Condition.always() : on);
        return new Rowset(slots, product(List.of(left.rows(), right.rows())).qualified(), facts, needed -> {
            boolean loneLeft = keepsLeft && !needed.rejectsNulls(right.variables());
            boolean loneRight = keepsRight && !needed.rejectsNulls(left.variables());
            narrow(left, loneLeft, right, loneRight, needed, on);
            narrow(right, loneRight, left, loneLeft, needed, on);
            subqueries.accept(Condition.always());
        });
    }

    /** A side is "lone" if its rows can matter without a match. */
    private static void narrow(Side side, boolean lone, Side other, boolean otherLone, Condition needed, Condition on) {
        Condition passed = otherLone ? needed.forgetting(side.variables()) : needed;
        side.rows()
                .narrow(lone ? passed : Condition.all(passed, on, other.rows().facts()));
    }

    /** The join's columns: those of USING, whose equalities are added to the conditions, and then the rest. */
    private static List<Slot> merge(
            Join join, List<Slot> left, List<Slot> right, List<Condition> conditions, Derivation derivation) {
        List<String> names = join.natural() ? commonNames(left, right) : join.using();
        List<Slot> slots = new ArrayList<>();
        for (String name : names) {
            Slot one = Scope.find(left, name);
            Slot other = Scope.find(right, name);
            if (one == null || other == null || one.name() == null || other.name() == null) {
                throw new NotFollowedException("the name " + name);
            }
            one.usage().use();
            other.usage().use();
            Term term = null;
            if (one.term() != null && other.term() != null) {
                conditions.add(
                        derivation.catalog.isBuiltInOperator("=")
                                ? Predicates.equal(one.term(), other.term())
                                : Condition.always());
                if (one.term().type() == other.term().type() && join.kind() != Join.Kind.FULL) {
                    term = join.kind() == Join.Kind.RIGHT ? other.term() : one.term();
                }
            }
            slots.add(one.withTerm(term));
        }
        Stream.concat(left.stream(), right.stream())
                .filter(slot -> slot.name() == null || !names.contains(slot.name()))
                .forEach(slots::add);
        derivation.countWork(slots.size() / 16);
        return slots;
    }

    private static List<String> commonNames(List<Slot> left, List<Slot> right) {
        if (Stream.concat(left.stream(), right.stream()).anyMatch(slot -> slot.name() == null)) {
            throw new NotFollowedException("a natural join of columns whose names are unknown");
        }
        Set<String> rightNames = right.stream().map(Slot::name).collect(Collectors.toSet());
        return left.stream().map(Slot::name).filter(rightNames::contains).toList();
    }
}
