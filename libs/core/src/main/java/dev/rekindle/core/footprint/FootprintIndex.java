package dev.rekindle.core.footprint;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.rekindle.core.change.Transaction;
import java.util.HashSet;
import java.util.Set;

/** Finds the footprints that a transaction may affect, at a cost that does not grow with the others. Not thread-safe. */
public final class FootprintIndex<T> {
    private final SetMultimap<TableName, T> byTable = HashMultimap.create();

    public void add(T owner, Footprint footprint) {
        footprint.tables().forEach(table -> byTable.put(table, owner));
    }

    public void remove(T owner, Footprint footprint) {
        footprint.tables().forEach(table -> byTable.remove(table, owner));
    }

    public Set<T> mayBeAffectedBy(Transaction transaction) {
        if (transaction.anyTable()) {
            return new HashSet<>(byTable.values());
        }
        Set<T> owners = new HashSet<>();
        transaction.tables().forEach(table -> owners.addAll(byTable.get(table)));
        return owners;
    }
}
