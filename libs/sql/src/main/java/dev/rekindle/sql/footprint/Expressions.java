package dev.rekindle.sql.footprint;

import static java.util.Objects.requireNonNull;

import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Expression.Call;
import dev.rekindle.sql.tree.Expression.Subquery;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the expressions of one query level: the columns that they use, their subqueries, and their kinds of calls. */
final class Expressions {
    private final Environment environment;
    private final Text text;
    private final Scope scope;
    private final IdentityHashMap<Subquery, Rowset> subqueries = new IdentityHashMap<>();
    private final List<Subquery> waiting = new ArrayList<>();
    private final List<Select.Window> windows = new ArrayList<>();
    private boolean aggregates;

    Expressions(Environment environment) {
        this.environment = environment;
        text = environment.text();
        scope = requireNonNull(environment.scope());
    }

    /** For an expression that always has a bearing on the answer. */
    void read(Expression expression) {
        read(expression, Usage.certain());
    }

    /** Notes that the usage needs whatever the expression does. */
    void read(Expression expression, Usage usage) {
        text.derivation().nested(1, () -> {
            ClockReading reading = ClockReading.of(expression, text);
            if (reading != null) {
                text.derivation().clockReadings.add(reading);
                return;
            }
            text.derivation().readsExactTime |= ClockReading.isClock(expression);
            if (expression instanceof Expression.Name name) {
                usage.needs(resolve(name).usage());
            } else if (expression instanceof Expression.Star star) {
                scope.expand(star.qualifier()).forEach(slot -> usage.needs(slot.usage()));
            } else if (expression instanceof Subquery subquery) {
                readSubquery(subquery, usage);
            } else if (expression instanceof Expression.Obscure obscure) {
                throw new NotFollowedException(obscure.what());
            } else if (expression instanceof Call call) {
                readCall(call, usage);
            } else {
                readOperands(expression, usage);
            }
        });
    }

    /** Reads a filter, and returns what holds wherever it is true. */
    Condition condition(@Nullable Expression filter) {
        if (filter == null) {
            return Condition.always();
        }
        read(filter);
        return new Predicates(text, this).when(filter, true);
    }

    /** For an expression that has been read. */
    @Nullable
    Term term(Expression expression) {
        return Terms.of(expression, scope, text);
    }

    Scope scope() {
        return scope;
    }

    Rowset rowsOf(Subquery subquery) {
        return requireNonNull(subqueries.get(subquery));
    }

    boolean mayAggregate() {
        return aggregates;
    }

    List<Select.Window> windows() {
        return windows;
    }

    /**
     * Hands over the subqueries read since the last call, to be narrowed by what their outer row must meet. That says nothing
     * of a scalar subquery's value, since a row with any value can make it fail by being its second.
     */
    Consumer<Condition> takeSubqueries() {
        List<Subquery> taken = List.copyOf(waiting);
        waiting.clear();
        return needed -> taken.forEach(subquery -> {
            Rowset rows = rowsOf(subquery);
            boolean scalar = subquery.use() == Subquery.Use.SCALAR;
            rows.narrow(scalar ? needed.forgetting(variable -> exposes(rows, variable)) : needed);
        });
    }

    private static boolean exposes(Rowset rows, int variable) {
        return rows.slots().stream()
                .anyMatch(slot -> slot.term() != null && slot.term().variable() == variable);
    }

    private void readOperands(Expression expression, Usage usage) {
        List<Expression> operands = new ArrayList<>(expression.operands());
        Expression.Name subject = Glimpse.subjectOf(expression);
        if (subject != null) {
            operands.remove(subject);
            usage.needs(resolve(subject).usage().through(() -> Glimpse.of(expression, text, this)));
        }
        operands.forEach(operand -> read(operand, usage));
    }

    private Slot resolve(Expression.Name name) {
        Slot slot = scope.resolve(name);
        Catalog.Routine call = slot.name() == null ? text.derivation().catalog.function(name.name()) : null;
        if (call != null && (call.aggregate() || call.returnsSet())) {
            throw new NotFollowedException("the name " + name.name() + ", which may be a call");
        }
        return slot;
    }

    private void readSubquery(Subquery subquery, Usage usage) {
        if (!subqueries.containsKey(subquery)) {
            subqueries.put(subquery, Selects.bind(subquery.select(), environment));
            waiting.add(subquery);
        }
        if (subquery.use() != Subquery.Use.EXISTS) {
            rowsOf(subquery).slots().forEach(slot -> usage.needs(slot.usage()));
        }
    }

    private void readCall(Call call, Usage usage) {
        Catalog.Routine routine = text.routine(call);
        if (text.derivation().isLenient()
                && call.schema() != null
                && !call.schema().equals(Call.BUILT_IN)) {
            throw new NotFollowedException("the call " + call.name() + ", which may be made on a column");
        }
        int outerReferences = scope.outerReferences();
        readOperands(call, usage);
        if (routine.returnsSet()) {
            // It decides how many rows there are, even if nobody looks at them.
            usage.use();
        }
        if (call.window() != null) {
            windows.add(call.window());
        } else if (routine.aggregate()) {
            aggregates = true;
            if (scope.outerReferences() > outerReferences) {
                throw new NotFollowedException("an aggregate that may belong to an outer query");
            }
        }
    }
}
