package dev.rekindle.sql.footprint;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.source.Dialect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the analysis needs to know of the source, as one caller sees it. */
public interface Catalog {
    /** Stands for the caller where a role's oid is wanted. */
    long CALLER = 0;

    /** In any other than PostgreSQL, the analysis is of a model, whose names are in lower case. */
    default Dialect dialect() {
        return Dialect.POSTGRESQL;
    }

    /**
     * Finds a relation, by the caller's search path if it has no schema. Null if there is none that can be followed.
     *
     * @param role whose row security applies: the caller's, or that of the owner of the view that reads it
     */
    @Nullable
    Relation relation(@Nullable String schema, String name, long role);

    /** What is true of some function of this name. Null if there is none. */
    @Nullable
    Routine function(String name);

    /** Whether the operator can only be PostgreSQL's own when its left operand is of a {@link SqlType}. */
    boolean isBuiltInOperator(String symbol);

    /** Definitions are SQL as the source writes it with only {@code pg_catalog} on the search path. */
    sealed interface Relation {
        TableName name();
    }

    /** A view, whose role is the one that it reads as: its owner, or the caller. */
    record View(TableName name, String definition, long role) implements Relation {}

    /**
     * A relation that holds rows, or whose partitions do.
     *
     * @param oids its own and its descendants'
     * @param descendants its partitions and children, at any depth
     * @param policies those that limit what the role reads, or null if row security does not apply to it
     * @param readable the caller may query it directly, and would then see every row that the role does
     */
    record Table(
            TableName name,
            List<Long> oids,
            List<Attribute> attributes,
            List<TableName> descendants,
            @Nullable List<Policy> policies,
            boolean readable)
            implements Relation {}

    /** A column. Being unique is a hint for choosing lookups, and no answer rests on it. */
    record Attribute(String name, SqlType type, boolean unique) {}

    record Policy(boolean permissive, String condition) {}

    /** The functions of one name. Only those on the search path count toward {@code userDefined}. */
    record Routine(boolean userDefined, boolean aggregate, boolean returnsSet) {}
}
