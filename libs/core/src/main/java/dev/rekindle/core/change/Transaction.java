package dev.rekindle.core.change;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.rekindle.core.footprint.TableName;
import java.util.List;
import java.util.Set;

/**
 * A commit that other sessions can already see.
 *
 * @param id the source's 64-bit transaction id
 * @param position where it ends in the source's log
 * @param anyTable it wrote too many tables to list, or one whose name could not be read
 */
public record Transaction(long id, long position, List<TableChanges> changes, boolean anyTable) {
    /** The id of any that did not come from the source's log. */
    public static final long REPORTED = Long.MAX_VALUE;

    public Transaction {
        changes = List.copyOf(changes);
    }

    /** One that an outsider reports. No snapshot sees it, so it counts against every fill that began before it was matched. */
    public static Transaction reported(List<TableChanges> changes, boolean anyTable) {
        return new Transaction(REPORTED, 0, changes, anyTable);
    }

    /** One of which only the tables are known. */
    public Transaction(long id, long position, Set<TableName> tables, boolean anyTable) {
        this(id, position, tables.stream().map(TableChanges::unknown).toList(), anyTable);
    }

    public Set<TableName> tables() {
        return changes.stream().map(TableChanges::table).collect(toImmutableSet());
    }
}
