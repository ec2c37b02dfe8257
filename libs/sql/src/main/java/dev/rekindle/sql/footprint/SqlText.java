package dev.rekindle.sql.footprint;

import dev.rekindle.core.footprint.TableName;

/** Pieces of the SQL that the analysis writes. */
final class SqlText {
    private SqlText() {}

    static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String name(TableName table) {
        return name(table.schema()) + "." + name(table.name());
    }

    static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /**
     * The expression's value as {@link ValueType#parse} reads it, whatever the caller's DateStyle. An enum goes through
     * its output function, since it could have casts of its own.
     */
    static String valueOf(String expression, boolean isEnum) {
        return (isEnum ? "pg_catalog.concat(%s)" : "pg_catalog.to_json(%s) #>> '{}'::text[]").formatted(expression);
    }
}
