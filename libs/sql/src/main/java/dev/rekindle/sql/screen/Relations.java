package dev.rekindle.sql.screen;

import dev.rekindle.core.footprint.TableName;
import java.util.List;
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
