package dev.rekindle.sql.screen;

import dev.rekindle.core.footprint.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What screening needs to know of the source, as the caller's role and search path find it. */
public interface Relations {
    /**
     * Null if there is none.
     *
     * @throws RekindleException if the caller's rules cannot be made to hold for it
     */
    @Nullable
    Relation find(@Nullable String schema, String name);

    /** The columns of a query that holds rules, which is not run. */
    List<Attribute> describe(String sql, TableName ruled);

    /** Null if there is none. It is looked up for a rule, and so is never refused. */
    @Nullable
    Outline outline(String schema, String name);

    /** What a column holds of time. */
    enum Time {
        NONE,
        /** A {@code timestamptz}. */
        INSTANT,
        /** Any other date, time or interval, or something made of them. */
        OTHER
    }

    /** A relation's columns, and its definition if it is a view. */
    record Outline(Map<String, Time> columns, @Nullable String definition) {}

    /**
     * A table, a view or the like.
     *
     * @param ruledAs the tables whose rules cover it: itself, then its ancestors
     * @param definition a view's, if it reads something that has rules
     * @param barrier it is a view that must not show its rejected rows to the conditions above it
     */
    record Relation(
            TableName name,
            boolean view,
            List<Attribute> attributes,
            List<String> primaryKey,
            List<TableName> ruledAs,
            @Nullable String definition,
            boolean barrier) {}

    /**
     * A column.
     *
     * @param type as SQL, with its schema unless it is built in
     * @param readable the caller's role may select it
     */
    record Attribute(String name, String type, boolean defaultCollation, boolean readable) {}
}
