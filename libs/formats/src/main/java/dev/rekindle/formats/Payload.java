package dev.rekindle.formats;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A record's value, with its schema if it came with one. */
record Payload(JsonNode value, @Nullable RowSchema schema) {
    /** Takes off the wrapper that Kafka Connect's JSON converter adds by default. */
    static Payload of(JsonNode value) {
        JsonNode schema = value.path("schema");
        JsonNode payload = value.path("payload");
        if (value.size() == 2 && (schema.isObject() || schema.isNull()) && (payload.isObject() || payload.isNull())) {
            return new Payload(payload, schema.isNull() ? null : RowSchema.ofConnect(schema));
        }
        return new Payload(value, null);
    }
}
