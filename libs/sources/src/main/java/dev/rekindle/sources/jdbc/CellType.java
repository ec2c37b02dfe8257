package dev.rekindle.sources.jdbc;

import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Column.JsonForm;

/** The PostgreSQL types in which other databases' values are given. */
public enum CellType {
    BOOLEAN(16, "boolean", 1, JsonForm.BOOLEAN),
    SMALLINT(21, "smallint", 2, JsonForm.NUMBER),
    INTEGER(23, "integer", 4, JsonForm.NUMBER),
    BIGINT(20, "bigint", 8, JsonForm.NUMBER),
    NUMERIC(1700, "numeric", -1, JsonForm.NUMBER),
    REAL(700, "real", 4, JsonForm.NUMBER),
    DOUBLE(701, "double precision", 8, JsonForm.NUMBER),
    TEXT(25, "text", -1, JsonForm.STRING),
    BYTEA(17, "bytea", -1, JsonForm.STRING),
    DATE(1082, "date", 4, JsonForm.STRING),
    TIME(1083, "time without time zone", 8, JsonForm.STRING),
    TIMESTAMP(1114, "timestamp without time zone", 8, JsonForm.TIMESTAMP),
    TIMESTAMPTZ(1184, "timestamp with time zone", 8, JsonForm.TIMESTAMP_WITH_ZONE),
    INTERVAL(1186, "interval", 16, JsonForm.STRING),
    UUID(2950, "uuid", 16, JsonForm.STRING),
    JSON(114, "json", -1, JsonForm.JSON);

    private final int oid;
    private final String typeName;
    private final int size;
    private final JsonForm jsonForm;

    CellType(int oid, String typeName, int size, JsonForm jsonForm) {
        this.oid = oid;
        this.typeName = typeName;
        this.size = size;
        this.jsonForm = jsonForm;
    }

    /** Whether JDBC gives a zero for its NULL. */
    boolean hasPrimitives() {
        return jsonForm == JsonForm.BOOLEAN || jsonForm == JsonForm.NUMBER;
    }

    Column column(String name, int place) {
        return new Column(name, oid, typeName, jsonForm, place, new Column.Layout(0, 0, size, -1));
    }
}
