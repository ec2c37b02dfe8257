package dev.rekindle.core.footprint;

import dev.rekindle.core.change.Transaction;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * What a result depends on.
 *
 * @param tables every relation that it reads, through views, partitions, inheritance, policies and functions
 * @param definitions the fingerprints that it ran under
 * @param guardsAccess its data may decide who sees what, so an out-of-date result could show rows that the caller has
 *     lost, and must never be served
 */
public record Footprint(Set<TableName> tables, List<Definition> definitions, boolean guardsAccess) {
    public Footprint {
        tables = Set.copyOf(tables);
        definitions = List.copyOf(definitions);
    }

    public boolean mayBeAffectedBy(Transaction transaction) {
        return transaction.anyTable() || !Collections.disjoint(tables, transaction.tables());
    }

    public record Definition(CatalogObject object, long fingerprint) {}
}
