package dev.rekindle.core.change;

import dev.rekindle.core.footprint.TableName;
import java.util.Set;

/**
 * A commit that other sessions can already see.
 *
 * @param id the source's 64-bit transaction id
 * @param position where it ends in the source's log
 * @param anyTable it wrote too many tables to list, or one whose name could not be read
 */
public record Transaction(long id, long position, Set<TableName> tables, boolean anyTable) {
    public Transaction {
        tables = Set.copyOf(tables);
    }
}
