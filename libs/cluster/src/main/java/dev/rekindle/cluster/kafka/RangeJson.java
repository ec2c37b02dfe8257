package dev.rekindle.cluster.kafka;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps sets of keys short: a range of one value is just that value, and any other is {@code [low, high, "[)"]}. A value
 * is its whole part, followed by a colon and the rest if it has one.
 */
final class RangeJson {
    private RangeJson() {}

    static final class Writer extends JsonSerializer<Range> {
        @Override
        public void serialize(Range range, JsonGenerator json, SerializerProvider provider) throws IOException {
            if (range.point() != null) {
                json.writeString(text(range.point()));
                return;
            }
            json.writeStartArray();
            json.writeString(text(range.low()));
            json.writeString(text(range.high()));
            json.writeString((range.lowIncluded() ? "[" : "(") + (range.highIncluded() ? "]" : ")"));
            json.writeEndArray();
        }

        private static @Nullable String text(@Nullable Value value) {
            return value == null ? null : value.whole() + (value.rest().isEmpty() ? "" : ":" + value.rest());
        }
    }

    static final class Reader extends JsonDeserializer<Range> {
        @Override
        public Range deserialize(JsonParser json, DeserializationContext context) throws IOException {
            JsonNode range = context.readTree(json);
            if (range.isTextual()) {
                return Range.of(value(range.asText()));
            }
            String ends = range.required(2).asText();
            return new Range(end(range.required(0)), ends.startsWith("["), end(range.required(1)), ends.endsWith("]"));
        }

        private static @Nullable Value end(JsonNode end) {
            return end.isNull() ? null : value(end.asText());
        }

        private static Value value(String text) {
            int colon = text.indexOf(':');
            return colon < 0
                    ? Value.of(Long.parseLong(text))
                    : new Value(Long.parseLong(text, 0, colon, 10), text.substring(colon + 1));
        }
    }
}
