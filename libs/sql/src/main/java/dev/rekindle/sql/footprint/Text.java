package dev.rekindle.sql.footprint;

import com.google.common.base.Ascii;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Expression.Call;
import dev.rekindle.sql.tree.Parsed;
import dev.rekindle.sql.tree.TypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statement, or a view or policy that it reaches.
 *
 * @param role whose row security applies to the tables that it names
 */
record Text(Derivation derivation, List<Token> tokens, Parsed<?> parsed, boolean isStatement, long role) {
    /** What a function that the catalog does not list could be. */
    private static final Catalog.Routine UNKNOWN = new Catalog.Routine(true, true, true);

    private static final Catalog.Routine SYNTAX = new Catalog.Routine(false, false, false);

    @Nullable
    Fragment fragment(Expression expression) {
        Parsed.Span span = parsed.spanOf(expression);
        return span == null ? null : new Fragment(isStatement ? null : tokens, span.start(), span.end());
    }

    /** The literal as written, on which the analysis now depends. */
    String pin(Expression.Literal literal) {
        if (isStatement) {
            derivation.pinned.put(literal.position(), literal.token().text());
        }
        return literal.token().text();
    }

    /** The word in a literal such as {@code 'Month'}, or empty text for anything else. */
    String word(Expression expression) {
        if (expression instanceof Expression.Cast cast && cast.type().equals(new TypeName("text", false, false))) {
            return word(cast.operand());
        }
        String text = expression instanceof Expression.Literal literal ? Ascii.toLowerCase(pin(literal)) : "";
        return text.startsWith("'") ? text.substring(1, text.length() - 1) : text;
    }

    Catalog.Routine routine(Call call) {
        Catalog.Routine routine = derivation.catalog.function(call.name());
        return routine != null ? routine : Call.BUILT_IN.equals(call.schema()) ? SYNTAX : UNKNOWN;
    }

    /** Whether it gives one value for one row. */
    boolean isScalar(Call call) {
        Catalog.Routine routine = routine(call);
        return !routine.aggregate() && !routine.returnsSet() && call.window() == null;
    }

    boolean isBuiltInScalar(Call call) {
        return isScalar(call)
                && (call.schema() == null
                        ? !routine(call).userDefined()
                        : call.schema().equals(Call.BUILT_IN));
    }

    /**
     * Whether it has one value for the whole query, and brings no collation of its own to a comparison. A function may read
     * tables, since any change to those drops the result.
     */
    boolean isConstant(Expression expression) {
        boolean fits = expression instanceof Call call
                ? isScalar(call)
                : !(expression instanceof Expression.Name
                        || expression instanceof Expression.Star
                        || expression instanceof Expression.Subquery
                        || expression instanceof Expression.Collate
                        || (expression instanceof Expression.Cast cast
                                && cast.type().name().isEmpty()));
        return fits && expression.operands().stream().allMatch(this::isConstant);
    }
}
