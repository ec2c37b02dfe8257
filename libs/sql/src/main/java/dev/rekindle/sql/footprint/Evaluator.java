package dev.rekindle.sql.footprint;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the source, in the transaction and with the settings under which the query itself is about to run. */
public interface Evaluator {
    /**
     * Runs a SELECT, which may use the query's parameters. Returns its cells as text, or null if the source refuses it.
     * The transaction stays usable either way.
     */
    @Nullable
    List<List<String>> rows(String sql);
}
