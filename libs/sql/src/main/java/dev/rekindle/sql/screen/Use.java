package dev.rekindle.sql.screen;

import com.google.common.collect.Iterables;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One place where a text names a relation of the source's.
 *
 * @param conditions each holds for its rows in any row that the block keeps, as far as it rejects nulls
 * @param sharesColumns the block has a USING or NATURAL join, so a bare name may not be this relation's column
 */
record Use(
        From.Named named,
        From.@Nullable Aliased aliased,
        Select.Block block,
        List<Expression> orderBy,
        List<Expression> conditions,
        boolean sharesColumns) {
    String alias() {
        return aliased == null ? named.name() : aliased.alias();
    }

    boolean renamesColumns() {
        return aliased != null && !aliased.columns().isEmpty();
    }

    /** The name of the column, if the expression is one that can only be this relation's, provided that it has it. */
    @Nullable
    String column(Expression expression) {
        if (renamesColumns() || !(expression instanceof Expression.Name name)) {
            return null;
        }
        boolean own = name.qualifier().isEmpty() ? !sharesColumns : alias().equals(Iterables.getLast(name.qualifier()));
        return own ? name.name() : null;
    }
}
