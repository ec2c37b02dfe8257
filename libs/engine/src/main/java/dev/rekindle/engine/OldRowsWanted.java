package dev.rekindle.engine;

import dev.rekindle.core.footprint.TableName;

/**
 * A table whose updates and deletes come without their old rows.
 *
 * @param drops how many results they have dropped that the old row might have kept
 */
public record OldRowsWanted(TableName table, long drops) {
    /** The statement that makes the source log them. */
    public String fix() {
        return "ALTER TABLE %s.%s REPLICA IDENTITY FULL;".formatted(quoted(table.schema()), quoted(table.name()));
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
