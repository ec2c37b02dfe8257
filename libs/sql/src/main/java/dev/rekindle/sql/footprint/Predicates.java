package dev.rekindle.sql.footprint;

import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Expression.Binary;
import dev.rekindle.sql.tree.Expression.Quantified;
import dev.rekindle.sql.tree.Expression.Subquery;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns boolean expressions into {@link Condition}s. SQL has three truth values, so "is false" is derived by itself, and
 * never as the complement of "is true".
 */
final class Predicates {
    /** By their names in the tree, the operators that are true of a match, and those that are false of one. */
    private static final Map<String, String> MATCHES = Map.of("=", "=", "~~", "~~", "~~*", "~~*", "ilike", "~~*");

    private static final Map<String, String> MISMATCHES =
            Map.of("<>", "<>", "!~~", "!~~", "!~~*", "!~~*", "!ilike", "!~~*");

    private final Text text;
    private final Expressions expressions;

    Predicates(Text text, Expressions expressions) {
        this.text = text;
        this.expressions = expressions;
    }

    /** What holds wherever the expression has this truth value. */
    Condition when(Expression expression, boolean truth) {
        Fragment constant = text.isConstant(expression) && !isUntyped(expression) ? text.fragment(expression) : null;
        if (constant != null) {
            Constant value = new Constant("array[(", List.of(constant), ")::boolean]", false, SqlType.BOOLEAN);
            return text.derivation().register(value) ? new Condition.Holds(value, truth) : Condition.always();
        }
        if (expression instanceof Expression.And || expression instanceof Expression.Or) {
            List<Condition> parts = expression.operands().stream()
                    .map(part -> when(part, truth))
                    .toList();
            return (expression instanceof Expression.And) == truth ? Condition.all(parts) : Condition.any(parts);
        }
        if (expression instanceof Expression.Not not) {
            return when(not.operand(), !truth);
        }
        if (expression instanceof Expression.Is is) {
            return is(is, truth);
        }
        if (expression instanceof Binary binary) {
            return binary(binary, truth);
        }
        if (expression instanceof Expression.In in) {
            return in(in, truth);
        }
        if (expression instanceof Quantified quantified) {
            return quantified(quantified, truth);
        }
        if (expression instanceof Subquery subquery && subquery.use() == Subquery.Use.EXISTS) {
            return truth ? expressions.rowsOf(subquery).facts() : Condition.always();
        }
        return flag(expression, only(truth));
    }

    private Condition is(Expression.Is is, boolean truth) {
        if (is.truth() != null) {
            return truth
                    ? when(is.operand(), is.truth())
                    : flag(is.operand(), only(is.truth()).complement());
        }
        Term term = expressions.term(is.operand());
        if (term == null || term.type() == SqlType.COMPOSITE) {
            return Condition.always();
        }
        Domain nulls = Domain.onlyNull(term.type().scale());
        return new Condition.Test(term, new Check.Within(truth ? nulls : nulls.complement()));
    }

    private Condition flag(Expression expression, Domain values) {
        Term term = expressions.term(expression);
        return term != null && term.type() == SqlType.BOOLEAN
                ? new Condition.Test(term, new Check.Within(values))
                : Condition.always();
    }

    private static Domain only(boolean truth) {
        return Domain.of(ValueType.BOOLEAN, List.of(Value.of(truth ? 1 : 0)));
    }

    private Condition binary(Binary binary, boolean truth) {
        String operator = binary.operator();
        Condition caseless = caseless(binary, truth);
        if (caseless != null) {
            return caseless;
        }
        if (operator.equals("~~") || operator.equals("!~~")) {
            Term term = expressions.term(binary.left());
            return term != null && term.type().isText() && isBuiltIn(operator)
                    ? test(
                            term,
                            one(binary.right(), term),
                            pattern -> new Check.Like(truth == operator.equals("~~"), pattern))
                    : Condition.always();
        }
        boolean distinct = operator.equals(Binary.DISTINCT);
        Comparison written = comparison(distinct ? "=" : operator);
        if (written == null) {
            return Condition.always();
        }
        Term left = expressions.term(binary.left());
        Term right = expressions.term(binary.right());
        Comparison comparison = truth ? written : written.negated();
        if (comparison == Comparison.EQUAL && !distinct && left != null && right != null) {
            return equal(left, right);
        }
        Term term = left != null ? left : right;
        if (term == null) {
            return Condition.always();
        }
        Expression other = left != null ? binary.right() : binary.left();
        if (distinct) {
            return test(term, one(other, term), constant -> new Check.Same(!truth, constant));
        }
        if (comparison == Comparison.EQUAL
                && other instanceof Subquery subquery
                && !text.isConstant(unwrapped(other))) {
            return among(term, subquery);
        }
        return compared(term, left != null ? comparison : comparison.mirrored(), false, one(other, term));
    }

    /** Null unless it says that a column matches a constant in some case of its letters. */
    private @Nullable Condition caseless(Binary binary, boolean truth) {
        String symbol = (truth ? MATCHES : MISMATCHES).get(binary.operator());
        if (symbol == null) {
            return null;
        }
        boolean isPattern = symbol.contains("~");
        boolean mirrored = !isPattern && folded(binary.left()) == null;
        Expression subject = mirrored ? binary.right() : binary.left();
        Term term = folded(subject);
        if (term == null && symbol.endsWith("*")) {
            term = expressions.term(subject);
        }
        return term != null && term.type().isText() && isBuiltIn(symbol)
                ? test(
                        term,
                        one(mirrored ? binary.left() : binary.right(), term),
                        value -> new Check.Caseless(isPattern, value))
                : null;
    }

    private @Nullable Term folded(Expression expression) {
        return expression instanceof Expression.Call call
                        && (call.name().equals("lower") || call.name().equals("upper"))
                        && call.arguments().size() == 1
                        && text.isBuiltInScalar(call)
                ? expressions.term(call.arguments().get(0))
                : null;
    }

    private Condition in(Expression.In in, boolean truth) {
        Term term = expressions.term(in.operand());
        if (term == null || !isBuiltIn("=") || !isBuiltIn("<>")) {
            return Condition.always();
        }
        List<Fragment> items = new ArrayList<>();
        for (Expression item : in.items()) {
            Fragment fragment = constant(item, term);
            if (fragment == null) {
                return Condition.always();
            }
            items.add(fragment);
        }
        return compared(
                term, truth ? Comparison.EQUAL : Comparison.NOT_EQUAL, !truth, Constant.list(items, term.type()));
    }

    private Condition quantified(Quantified quantified, boolean truth) {
        Term term = expressions.term(quantified.operand());
        Comparison written = comparison(quantified.operator());
        if (term == null || written == null) {
            return Condition.always();
        }
        Comparison comparison = truth ? written : written.negated();
        boolean all = quantified.all() == truth;
        if (quantified.elements() instanceof Subquery subquery) {
            return !all && comparison == Comparison.EQUAL && subquery.use() == Subquery.Use.ROWS
                    ? among(term, subquery)
                    : Condition.always();
        }
        Fragment array = constant(quantified.elements(), term);
        return compared(
                term,
                comparison,
                all,
                array == null ? null : Constant.array(array, isUntyped(quantified.elements()), term.type()));
    }

    private Condition among(Term term, Subquery subquery) {
        Rowset rows = expressions.rowsOf(subquery);
        Term output = rows.slots().size() == 1 ? rows.slots().get(0).term() : null;
        return Condition.all(rows.facts(), output == null ? Condition.always() : equal(term, output));
    }

    static Condition equal(Term left, Term right) {
        return left.type().hasEquality()
                        && right.type().hasEquality()
                        && left.type().scale() == right.type().scale()
                        // Two collations may differ on the letters that the scale leaves out.
                        && left.type() != SqlType.CASELESS_TEXT
                ? new Condition.Equal(left, right)
                : Condition.always();
    }

    private Condition compared(Term term, Comparison comparison, boolean all, @Nullable Constant constant) {
        return comparison.needsOrder() && !term.type().hasOrder()
                ? Condition.always()
                : test(term, constant, values -> new Check.Compared(comparison, all, values));
    }

    private Condition test(Term term, @Nullable Constant constant, Function<Constant, Check> check) {
        return constant != null
                        && term.type().hasEquality()
                        && text.derivation().register(constant)
                ? new Condition.Test(term, check.apply(constant))
                : Condition.always();
    }

    /** A bare NULL is left alone, since {@code transform_null_equals} changes what comparing with it means. */
    private @Nullable Constant one(Expression expression, Term against) {
        Expression value = unwrapped(expression);
        Fragment fragment = isNull(value) ? null : constant(value, against);
        if (fragment == null || (isUntyped(value) && expression instanceof Subquery)) {
            return null;
        }
        return Constant.one(fragment, isUntyped(value), against.type());
    }

    /** A label may be cast to its enum. That is the one type of a user's that a constant can have. */
    private @Nullable Fragment constant(Expression expression, Term against) {
        boolean labels = against.type() == SqlType.ENUM && isMadeOfLabels(expression);
        return labels || text.isConstant(expression) ? text.fragment(expression) : null;
    }

    private static boolean isMadeOfLabels(Expression expression) {
        return expression instanceof Expression.Cast cast
                ? isUntyped(cast.operand())
                : expression instanceof Expression.Other array
                        && array.operands().stream().allMatch(Predicates::isMadeOfLabels);
    }

    /** Policies often put a constant in {@code (select …)}, so that it is worked out once. */
    private static Expression unwrapped(Expression expression) {
        if (expression instanceof Subquery subquery
                && subquery.select().limits().isEmpty()
                && subquery.select().body() instanceof Select.Block block
                && block.from().isEmpty()
                && block.where() == null
                && block.having() == null
                && block.outputs().size() == 1) {
            return block.outputs().get(0).expression();
        }
        return expression;
    }

    private static boolean isNull(Expression expression) {
        return expression.equals(new Expression.Keyword("null"));
    }

    private static boolean isUntyped(Expression expression) {
        return isNull(expression)
                || (expression instanceof Expression.Literal literal
                        && literal.token().isUntypedString());
    }

    private @Nullable Comparison comparison(String operator) {
        Comparison comparison = Comparison.of(operator);
        return comparison != null && isBuiltIn(operator) ? comparison : null;
    }

    private boolean isBuiltIn(String operator) {
        return text.derivation().catalog.isBuiltInOperator(operator);
    }
}
