package dev.rekindle.sources.capture;

import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.Sizes;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A row change as the stream words it, cut down to the watched columns. What it says of the old row depends on the
 * table's {@link ReplicaIdentity}, which the stream does not report.
 *
 * @param old the logged part of the old row, in which a null value marks a column that is NULL or passed over
 * @param after the new row, in which a null value is NULL
 * @param differing for an update, the columns not seen to be the same in both rows, if a column that the old one passes
 *     over is taken as NULL; null if unknown
 */
record LoggedRow(
        RowChange.Kind kind,
        Old logged,
        Map<String, @Nullable String> old,
        Map<String, @Nullable String> after,
        @Nullable Set<String> differing) {
    static final LoggedRow TRUNCATE = new LoggedRow(RowChange.Kind.TRUNCATE, Old.NONE, Map.of(), Map.of(), null);

    /** What the stream has of the old row. */
    enum Old {
        /** Nothing. For an update, that means that its key, if the table has one, is as it was. */
        NONE,
        /** Its key, or all of it. */
        SOME
    }

    long size() {
        return Sizes.OBJECT + Sizes.of(old) + Sizes.of(after) + Sizes.of(differing);
    }

    /** Row values stay out of logs. */
    @Override
    public String toString() {
        return kind.toString();
    }
}
