package dev.rekindle.sources.capture;

import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.footprint.TableName;
import java.util.List;
import java.util.Map;

/**
 * A transaction as the stream reports it, which may be before other sessions can see it.
 *
 * @param shortId the low 32 bits of its id
 * @param message the content of its last logical message under Rekindle's prefix, or empty
 */
record Commit(int shortId, long position, List<TableDraft> tables, boolean anyTable, String message) {
    boolean changesRows() {
        return anyTable || !tables.isEmpty();
    }

    int size() {
        long size = Sizes.OBJECT;
        for (TableDraft table : tables) {
            size += table.nameSize() + table.detailSize();
        }
        return Math.toIntExact(size);
    }

    /** No transaction in the stream is half the id space away from the snapshot, so the nearest full id is the one. */
    long idNear(Snapshot snapshot) {
        return snapshot.horizon() + (shortId - (int) snapshot.horizon());
    }

    Transaction resolve(Snapshot snapshot, Map<TableName, ReplicaIdentity> identities) {
        List<TableChanges> changes = tables.stream()
                .map(table -> table.resolve(identities.get(table.table())))
                .toList();
        return new Transaction(idNear(snapshot), position, changes, anyTable);
    }
}
