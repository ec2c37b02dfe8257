package dev.rekindle.flows.sink;

import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.core.query.Rows;
import dev.rekindle.datasets.Fence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One load's use of its table. Call the methods in the order in which they are declared. Nothing shows until the commit. */
public interface Sink extends AutoCloseable {
    /** As it was when this was opened. The commit fails if another load has changed it since. */
    LoadState state();

    void begin(Layout layout);

    /** Returns how many they are. If it throws, the sink is unfit for more. */
    long accept(Rows rows);

    Counts commit(Write write, Fence fence);

    @Override
    void close();

    /**
     * What to do with the rows.
     *
     * @param delete all hold of each row that goes first
     * @param timeColumn the one that the query compares with its mark, if that is known
     * @param byTimeAlone the query has changed, so a row without a key that is read again may have other values
     */
    record Write(
            Load.Mode mode, List<Filter> delete, @Nullable String timeColumn, boolean byTimeAlone, LoadState next) {}

    /** A row that took another's place is both added and removed. */
    record Counts(long added, long removed) {}
}
