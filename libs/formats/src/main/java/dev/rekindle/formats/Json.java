package dev.rekindle.formats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.cloudevents.jackson.JsonFormat;
import io.cloudevents.jackson.JsonFormatOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Parses events' JSON, with numbers kept exact. */
final class Json {
    private static final int MAX_VALUES = 10_000;
    private static final int MAX_TOKENS = 1_000_000;

    static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .build())
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            // Older Debezium has capitals in its attributes' names.
            .addModule(JsonFormat.getCloudEventJacksonModule(JsonFormatOptions.builder()
                    .forceExtensionNameLowerCaseDeserialization(true)
                    .forceIgnoreInvalidExtensionNameDeserialization(true)
                    .build()))
            .build();

    private static final ObjectReader TREES = MAPPER.readerFor(JsonNode.class);

    private Json() {}

    /** Every value in the bytes, with an array's items in its place. */
    static List<JsonNode> values(byte[] bytes, int from, int to) {
        List<JsonNode> values = new ArrayList<>(1);
        try (JsonParser parser = TREES.createParser(bytes, from, to - from)) {
            while (parser.nextToken() != null) {
                JsonNode value = TREES.readValue(parser);
                if (value.isArray()) {
                    value.forEach(values::add);
                } else {
                    values.add(value);
                }
            }
        } catch (StreamConstraintsException e) {
            throw new UnreadableException(
                    "Its JSON has over a million tokens or 1000 levels, or too long a name or number.");
        } catch (IOException | NumberFormatException e) {
            JsonLocation at = e instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
            throw new UnreadableException("It is not valid JSON with unique keys"
                    + (at == null ? "." : ", at line %d, column %d.".formatted(at.getLineNr(), at.getColumnNr())));
        }
        if (values.size() > MAX_VALUES) {
            throw new UnreadableException("It holds more than %d events.".formatted(MAX_VALUES));
        }
        return values;
    }

    static List<JsonNode> values(byte[] bytes) {
        return values(bytes, 0, bytes.length);
    }

    /** Empty unless the node is a string. */
    static String text(JsonNode node) {
        return node.isTextual() ? node.textValue() : "";
    }
}
