package dev.rekindle.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a Kafka Connect schema, in JSON or as Avro, says of a table's columns. */
record RowSchema(String name, Map<String, Column> columns) {
    /**
     * How a column's values are written.
     *
     * @param type the logical type's name, or else Connect's primitive type; empty if the values are not the column's own
     * @param fallback its default, which Connect also writes for NULL and Debezium for a value that it lacks
     */
    record Column(
            String type,
            @Nullable Integer scale,
            boolean optional,
            @Nullable JsonNode fallback) {
        static Column of(String type, JsonNode parameters, boolean optional, @Nullable JsonNode fallback) {
            boolean altered = parameters.has("masked") || parameters.has("truncateLength");
            return new Column(
                    altered ? "" : type,
                    Ints.tryParse(parameters.path("scale").asText()),
                    optional,
                    fallback == null || fallback.isNull() ? null : fallback);
        }
    }

    /** Of the rows in an envelope, or of an unwrapped row. */
    static RowSchema ofConnect(JsonNode schema) {
        JsonNode row = schema.path("fields")
                .valueStream()
                .filter(field -> Json.text(field.path("field")).equals("after") && field.has("fields"))
                .findFirst()
                .orElse(schema);
        Map<String, Column> columns = new HashMap<>();
        for (JsonNode field : row.path("fields")) {
            columns.put(
                    Json.text(field.path("field")),
                    Column.of(
                            Json.text(field.path(field.hasNonNull("name") ? "name" : "type")),
                            field.path("parameters"),
                            field.path("optional").asBoolean(true),
                            field.get("default")));
        }
        return new RowSchema(Json.text(row.path("name")), columns);
    }
}
