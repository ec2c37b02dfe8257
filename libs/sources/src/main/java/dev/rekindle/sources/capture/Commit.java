package dev.rekindle.sources.capture;

import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.footprint.TableName;
import java.util.Set;

/**
 * A transaction as the stream reports it, which may be before other sessions can see it.
 *
 * @param shortId the low 32 bits of its id
 * @param message the content of its last logical message under Rekindle's prefix, or empty
 */
record Commit(int shortId, long position, Set<TableName> tables, boolean anyTable, String message) {
    boolean changesRows() {
        return anyTable || !tables.isEmpty();
    }

    /** No transaction in the stream is half the id space away from the snapshot, so the nearest full id is the one. */
    long idNear(Snapshot snapshot) {
        return snapshot.horizon() + (shortId - (int) snapshot.horizon());
    }
}
