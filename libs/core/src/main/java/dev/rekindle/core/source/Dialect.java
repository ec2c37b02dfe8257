package dev.rekindle.core.source;

/** The SQL that a source speaks. */
public enum Dialect {
    POSTGRESQL,
    /** MariaDB and MySQL. */
    MYSQL,
    DUCKDB,
    /** Any other, of which only standard SQL is understood. */
    UNKNOWN
}
