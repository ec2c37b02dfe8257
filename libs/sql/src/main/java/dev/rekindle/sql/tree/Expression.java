package dev.rekindle.sql.tree;

import com.google.common.collect.ImmutableList;
import dev.rekindle.sql.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value expression. Brackets leave no trace, and BETWEEN, NOT IN and the like appear as what they abbreviate. */
public sealed interface Expression {
    /** Every expression directly inside it, short of those in a subquery. */
    default List<Expression> operands() {
        return List.of();
    }

    /** A string or a number, with its place among the text's tokens. */
    record Literal(Token token, int position) implements Expression {}

    record Parameter() implements Expression {}

    /** NULL, TRUE, {@code current_date}, {@code current_user} and their like. */
    record Keyword(String word) implements Expression {}

    /** A column or a whole row. */
    record Name(List<String> qualifier, String name) implements Expression {}

    record Star(List<String> qualifier) implements Expression {}

    /**
     * A function call. One with a syntax of its own, such as COALESCE or AT TIME ZONE, is in {@code pg_catalog}.
     *
     * @param clauses what its ORDER BY, WITHIN GROUP and FILTER hold
     */
    record Call(
            @Nullable String schema,
            String name,
            List<Expression> arguments,
            List<Expression> clauses,
            Select.@Nullable Window window)
            implements Expression {
        public static final String BUILT_IN = "pg_catalog";

        @Override
        public List<Expression> operands() {
            return ImmutableList.<Expression>builder()
                    .addAll(arguments)
                    .addAll(clauses)
                    .addAll(window == null ? List.of() : window.expressions())
                    .build();
        }
    }

    record Cast(Expression operand, TypeName type) implements Expression {
        @Override
        public List<Expression> operands() {
            return List.of(operand);
        }
    }

    /** LIKE is {@code ~~}, and {@code !=} is {@code <>}. */
    record Binary(Expression left, String operator, Expression right) implements Expression {
        public static final String DISTINCT = "is distinct from";

        @Override
        public List<Expression> operands() {
            return List.of(left, right);
        }
    }

    record And(List<Expression> operands) implements Expression {}

    record Or(List<Expression> operands) implements Expression {}

    record Not(Expression operand) implements Expression {
        @Override
        public List<Expression> operands() {
            return List.of(operand);
        }
    }

    /** IS TRUE or IS FALSE, or with no truth value, IS NULL. */
    record Is(Expression operand, @Nullable Boolean truth) implements Expression {
        @Override
        public List<Expression> operands() {
            return List.of(operand);
        }
    }

    /** With two items or more. */
    record In(Expression operand, List<Expression> items) implements Expression {
        @Override
        public List<Expression> operands() {
            return ImmutableList.<Expression>builder()
                    .add(operand)
                    .addAll(items)
                    .build();
        }
    }

    /** {@code operand operator ANY (elements)}, or ALL, over an array or a subquery of {@link Subquery.Use#ROWS}. */
    record Quantified(Expression operand, String operator, boolean all, Expression elements) implements Expression {
        @Override
        public List<Expression> operands() {
            return List.of(operand, elements);
        }
    }

    record Subquery(Use use, Select select) implements Expression {
        public enum Use {
            EXISTS,
            SCALAR,
            ROWS
        }
    }

    record Row(List<Expression> operands) implements Expression {}

    /** It changes how everything above it compares. */
    record Collate(Expression operand) implements Expression {
        @Override
        public List<Expression> operands() {
            return List.of(operand);
        }
    }

    /** Accepted, but nothing is known of how it uses its operands: {@code (x).f} may be a call of any kind. */
    record Obscure(String what, List<Expression> operands) implements Expression {}

    /** CASE, an array, a subscript or anything else of which only this is known: its operands decide its value. */
    record Other(List<Expression> operands) implements Expression {}
}
