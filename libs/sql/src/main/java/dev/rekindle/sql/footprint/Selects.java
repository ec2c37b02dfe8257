package dev.rekindle.sql.footprint;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Resolves whole queries, with their common tables, set operations and limits. */
final class Selects {
    /** A query level takes about this many times the stack that an expression does. */
    private static final int DEPTH = 4;

    private Selects() {}

    static Rowset bind(Select select, Environment outer) {
        List<Rowset> bound = new ArrayList<>();
        outer.derivation().nested(DEPTH, () -> bound.add(limited(select, outer.with(select.with()))));
        return bound.get(0);
    }

    private static Rowset limited(Select select, Environment environment) {
        int first = environment.derivation().nextVariable();
        Rowset rows = select.body() instanceof Select.Block block
                ? new QueryBlock(block, select.orderBy(), environment).bind()
                : sorted(select, environment);
        IntPredicate own = environment.derivation().variablesSince(first);
        // An outer query's column stops being itself here: an outer join around this query could make it NULL.
        List<Slot> slots = rows.slots().stream()
                .map(slot -> slot.term() == null || own.test(slot.term().variable()) ? slot : slot.withTerm(null))
                .toList();
        environment.derivation().countWork(slots.size());

        Expressions limits = new Expressions(environment.seeing(List.of()));
        select.limits().forEach(limits::read);
        Consumer<Condition> subqueries = limits.takeSubqueries();
        boolean unlimited = select.limits().stream().allMatch(limit -> isZero(limit, environment.text()));
        return new Rowset(slots, List.of(), rows.facts(), needed -> {
            // Under a limit, a row that is later rejected still takes another's place.
            rows.narrow(unlimited ? needed : needed.forgetting(own));
            subqueries.accept(Condition.always());
        });
    }

    /** OFFSET 0 keeps every row and LIMIT 0 none, so under either no row takes another's place. */
    private static boolean isZero(Expression limit, Text text) {
        return limit instanceof Expression.Literal literal
                && literal.token().is("0")
                && text.pin(literal).equals("0");
    }

    private static Rowset sorted(Select select, Environment environment) {
        if (select.body() instanceof Select.Values values) {
            if (!select.orderBy().isEmpty()) {
                throw new NotFollowedException("VALUES with ORDER BY");
            }
            return values(values, environment);
        }
        Rowset rows = setOperation((Select.SetOperation) select.body(), environment);
        if (!select.orderBy().isEmpty()) {
            rows.slots().forEach(slot -> slot.usage().use());
        }
        return rows;
    }

    private static Rowset values(Select.Values values, Environment environment) {
        Expressions cells = new Expressions(environment.seeing(List.of()));
        values.rows().forEach(row -> row.forEach(cells::read));
        List<Expression> first = values.rows().get(0);
        List<Slot> slots = first.stream().anyMatch(Expression.Star.class::isInstance)
                ? List.of(Slot.uncounted())
                : IntStream.rangeClosed(1, first.size())
                        .mapToObj(i -> Slot.opaque("column" + i, List.of()))
                        .toList();
        return new Rowset(slots, List.of(), Condition.always(), cells.takeSubqueries()).sealed();
    }

    /** Whichever the operators, a row bears only on output rows equal to it, so each branch takes the same condition. */
    private static Rowset setOperation(Select.SetOperation operation, Environment environment) {
        List<Rowset> branches = operation.branches().stream()
                .map(branch -> bind(branch, environment))
                .toList();
        List<Slot> leading = branches.get(0).slots();
        if (!branches.stream()
                .allMatch(branch ->
                        Slot.areCounted(branch.slots()) && branch.slots().size() == leading.size())) {
            List<Rowset> sealed = branches.stream().map(Rowset::sealed).toList();
            return new Rowset(
                    sealed.get(0).slots(),
                    List.of(),
                    Condition.always(),
                    needed -> sealed.forEach(branch -> branch.narrow(needed)));
        }
        int first = environment.derivation().nextVariable();
        List<Slot> slots = new ArrayList<>();
        for (int i = 0; i < leading.size(); i++) {
            int position = i;
            List<Slot> column =
                    Lists.transform(branches, branch -> branch.slots().get(position));
            Slot slot = Slot.opaque(leading.get(i).name(), column)
                    .withTerm(shared(column, environment.derivation().newVariable()));
            if (operation.comparesRows()) {
                slot.usage().use();
            }
            slots.add(slot);
        }
        IntPredicate own = environment.derivation().variablesSince(first);
        return new Rowset(
                slots,
                List.of(),
                Condition.always(),
                needed -> branches.forEach(branch -> branch.narrow(needed.substituting(term -> own.test(term.variable())
                        ? requireNonNull(branch.slots()
                                        .get(term.variable() - first)
                                        .term())
                                .then(term.steps(), term.type())
                        : term))));
    }

    /** Branches of different types are converted to a common one, which may compare otherwise. */
    private static @Nullable Term shared(List<Slot> column, int variable) {
        Term first = column.get(0).term();
        return first != null
                        && column.stream()
                                .allMatch(slot ->
                                        slot.term() != null && slot.term().type() == first.type())
                ? Term.of(variable, first.type())
                : null;
    }
}
