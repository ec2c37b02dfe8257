package dev.rekindle.core.query;

import dev.rekindle.core.footprint.Footprint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs small statements in a query's transaction, so with its settings and its parameters. One that the source refuses gives
 * null, and leaves the query fit to be run. Every method may block.
 */
public interface Calculator {
    /** The query's own. */
    List<Column> columns();

    /** Those that the query was analysed under, even if it cannot be cached. */
    List<Footprint.Definition> definitions();

    /** The number of the first parameter after the query's own. */
    int firstParameter();

    /** Gives text, with NULL as empty. {@code more} are the further parameters. */
    @Nullable
    List<List<String>> evaluate(String sql, List<String> more);

    /** Gives rows in the form that the query's would have. Null too if their types differ, or they are larger than the limit. */
    @Nullable
    Rows answer(String sql, List<String> more, int maxSize);
}
