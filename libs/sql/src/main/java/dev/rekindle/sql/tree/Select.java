package dev.rekindle.sql.tree;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A whole query or subquery.
 *
 * @param limits what its LIMIT, OFFSET and FETCH hold; empty only if it has none of them
 */
public record Select(With with, Body body, List<Expression> orderBy, List<Expression> limits) {
    public record With(boolean recursive, List<CommonTable> tables) {
        static final With NONE = new With(false, List.of());
    }

    public record CommonTable(String name, List<String> columns, Select select) {}

    public sealed interface Body {}

    /** One SELECT. With grouping sets, {@code groupBy} has every expression in any of them. */
    public record Block(
            boolean distinct,
            List<Expression> distinctOn,
            List<Output> outputs,
            List<From> from,
            @Nullable Expression where,
            List<Expression> groupBy,
            boolean groupingSets,
            @Nullable Expression having,
            Map<String, Window> windows)
            implements Body {}

    /**
     * A run of UNION, INTERSECT and EXCEPT.
     *
     * @param comparesRows false if every operator is UNION ALL
     */
    public record SetOperation(List<Select> branches, boolean comparesRows) implements Body {}

    public record Values(List<List<Expression>> rows) implements Body {}

    public record Output(Expression expression, @Nullable String alias) {}

    /**
     * A window's definition.
     *
     * @param base the named window that it builds on
     * @param order what its ORDER BY and its frame hold
     */
    public record Window(@Nullable String base, List<Expression> partitionBy, List<Expression> order) {
        public List<Expression> expressions() {
            return ImmutableList.<Expression>builder()
                    .addAll(partitionBy)
                    .addAll(order)
                    .build();
        }
    }
}
