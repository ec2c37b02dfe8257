package dev.rekindle.core.query;

/**
 * A column of a result.
 *
 * @param type as {@code format_type(oid, null)} names it
 * @param jsonCell the cell that {@code jsonForm} applies to: the column's own or, where only the source knows how
 *     {@code to_json} writes the type, an extra one after the columns
 */
public record Column(String name, int typeOid, String type, JsonForm jsonForm, int jsonCell, Layout layout) {
    /**
     * The rest of what PostgreSQL's RowDescription says of it.
     *
     * @param table the oid of the table whose column it is, or zero
     * @param size of its type in bytes, or negative if that varies
     * @param modifier such as a precision or a length, or -1
     */
    public record Layout(int table, int attribute, int size, int modifier) {}

    /** How a cell's text becomes what {@code to_json} writes. */
    public enum JsonForm {
        STRING,
        BOOLEAN,
        NUMBER,
        TIMESTAMP,
        TIMESTAMP_WITH_ZONE,
        JSON
    }
}
