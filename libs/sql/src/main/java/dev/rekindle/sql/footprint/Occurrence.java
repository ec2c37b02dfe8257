package dev.rekindle.sql.footprint;

import dev.rekindle.core.footprint.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One place where a query reads a table.
 *
 * @param mayGiveKeys a lookup would see every row of it that can make another table's rows matter
 * @param firstVariable that of its first column; the others follow
 * @param columns those that are read
 * @param glimpses for those of them whose values are not seen whole
 * @param needed what a row must meet, together with some rows of the other tables, to have any bearing on the answer
 */
record Occurrence(
        Catalog.Table table,
        boolean only,
        boolean mayGiveKeys,
        int firstVariable,
        Set<String> columns,
        Map<Catalog.Attribute, List<Glimpse>> glimpses,
        Condition needed) {
    boolean owns(int variable) {
        return variable >= firstVariable
                && variable < firstVariable + table.attributes().size();
    }

    Catalog.Attribute attribute(int variable) {
        return table.attributes().get(variable - firstVariable);
    }

    /** The relations whose rows it reads. */
    Stream<TableName> relations() {
        return Stream.concat(Stream.of(table.name()), only ? Stream.of() : table.descendants().stream());
    }
}
