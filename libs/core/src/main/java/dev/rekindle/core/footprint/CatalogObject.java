package dev.rekindle.core.footprint;

/** Something in the source's catalog whose fingerprint changes whenever its definition does. */
public record CatalogObject(Kind kind, long oid, String name) {
    public static CatalogObject of(Kind kind, long oid) {
        return new CatalogObject(kind, oid, "");
    }

    public enum Kind {
        /** By oid: its file, columns, constraints, rules, policies, grants, parents and children. */
        RELATION,
        /** By oid, with its labels, attributes and constraints. */
        TYPE,
        /** Every cast that is not built in. */
        CASTS,
        /** Every text search configuration and dictionary. */
        TEXT_SEARCH,
        /** By oid. */
        FUNCTION,
        /** By oid, with its attributes and all that it is a member of. */
        ROLE,
        /** By name, whether or not it exists. */
        SCHEMA,
        /** By schema oid and name: whatever has that name there, which may be nothing yet. */
        NAME,
        /** By oid and a publication's name: that publication, and its entry for the table, if it has one. */
        PUBLISHED_TABLE,
        /** Likewise its entry for a schema, which there is no catalog for before PostgreSQL 15. */
        PUBLISHED_SCHEMA
    }
}
