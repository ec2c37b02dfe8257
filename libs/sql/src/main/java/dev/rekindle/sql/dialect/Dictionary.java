package dev.rekindle.sql.dialect;

import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.footprint.Catalog;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one connection can tell of the definitions in a source that is not PostgreSQL. */
public interface Dictionary {
    Dialect dialect();

    String defaultSchema();

    /** The relations that have these names in any letter case. */
    List<Relation> find(String schema, String name);

    /** How SQL names it, whatever the default schema is. */
    String nameOf(TableName relation);

    /** What the SQL names, as the source would read it. */
    Named namedIn(String sql);

    /** For a name in lower case. */
    Behaviour function(String name);

    /** Looks for a name that has no schema in that of the view which holds it, if any, and then in the default one. */
    default List<Relation> resolve(@Nullable String schema, String name, @Nullable String ofView) {
        List<Relation> near = schema == null && ofView != null ? find(ofView, name) : List.of();
        return near.isEmpty() ? find(Objects.requireNonNullElse(schema, defaultSchema()), name) : near;
    }

    enum Behaviour {
        /** One value, which its arguments decide. */
        SCALAR,
        /** Its arguments decide what it gives, and it works on many rows. */
        AGGREGATE,
        /** Its arguments decide what it gives, which may be rows. */
        PURE,
        CLOCK,
        CHANCE,
        /** It reads rows from outside the database's tables. */
        READS_FILES,
        UNKNOWN
    }

    enum Storage {
        TABLE,
        /** A table with more to it than its columns show, so that it is always read whole. */
        IRREGULAR,
        VIEW,
        /** Its rows are another table's or another server's, or can go without a change. */
        UNTRACKED,
        /** The source's own catalog, statistics or state. */
        SYSTEM
    }

    /**
     * A table or a view.
     *
     * @param definition a view's query, if it may be seen
     * @param renames the view has a list of names for its columns
     * @param parents the tables whose changes cascade to it, which a change log may not show
     */
    record Relation(
            TableName name,
            Storage storage,
            List<Catalog.Attribute> columns,
            @Nullable String definition,
            boolean renames,
            List<TableName> parents) {
        public static Relation opaque(TableName name, Storage storage) {
            return new Relation(name, storage, List.of(), null, false, List.of());
        }

        /** Equal on every node for as long as the definition stays. */
        public long fingerprint() {
            return new FieldDigest().text(toString()).hash().asLong();
        }
    }
}
