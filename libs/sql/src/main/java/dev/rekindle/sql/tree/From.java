package dev.rekindle.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An item in FROM. */
public sealed interface From {
    /** A table, a view or a common table. */
    record Named(@Nullable String schema, String name, boolean only) implements From {}

    record Derived(Select select, boolean lateral) implements From {}

    record Function(Expression.Call call) implements From {}

    /** An item under another name, with new names for its first so many columns. */
    record Aliased(From item, String alias, List<String> columns) implements From {}

    /** A cross join is an inner one with no condition. */
    record Join(Kind kind, From left, From right, @Nullable Expression on, List<String> using, boolean natural)
            implements From {
        public enum Kind {
            INNER,
            LEFT,
            RIGHT,
            FULL
        }
    }
}
