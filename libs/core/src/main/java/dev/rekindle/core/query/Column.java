package dev.rekindle.core.query;

/**
 * A column of a result.
 *
 * @param type as {@code format_type(oid, null)} names it
 * @param jsonCell the cell that {@code jsonForm} applies to: the column's own or, where only the source knows how
 *     {@code to_json} writes the type, an extra one after the columns
 */
public record Column(String name, int typeOid, String type, JsonForm jsonForm, int jsonCell) {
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
