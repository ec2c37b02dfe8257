package dev.rekindle.cuboids.star;

import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table without row security, under one definition.
 *
 * @param members it and every table under it
 * @param columns the names of all of them
 * @param fields those that a cuboid can hold
 * @param rows by the source's statistics
 * @param distinct likewise, how many values each column has, where that is known
 */
public record Relation(
        Footprint.Definition definition,
        TableName name,
        Set<TableName> members,
        Set<String> columns,
        Map<String, Field> fields,
        long rows,
        Map<String, Long> distinct) {
    public String sql() {
        return QueryText.quoted(name.schema()) + "." + QueryText.quoted(name.name());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Relation relation && definition.equals(relation.definition);
    }

    @Override
    public int hashCode() {
        return definition.hashCode();
    }
}
