package dev.rekindle.catalog.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads and writes JSON. */
public final class JsonText {
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Documents.MAX_DEPTH + 1)
                    .maxTokenCount(Documents.MAX_VALUES)
                    .build())
            .build());

    private JsonText() {}

    /** Takes maps, lists, scalars and records of them. */
    public static String write(Object plain) {
        try {
            return JSON.writeValueAsString(plain);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Node> read(String text) throws IOException {
        try (JsonParser parser = JSON.createParser(text)) {
            List<Node> values = new ArrayList<>();
            while (parser.nextToken() != null) {
                values.add(value(parser, line(parser)));
            }
            return values;
        }
    }

    private static Node value(JsonParser parser, int line) throws IOException {
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(parser, line(parser)));
            }
            return new Node.Items(line, items);
        }
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            Map<String, Node> fields = new LinkedHashMap<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String name = parser.currentName();
                int at = line(parser);
                parser.nextToken();
                if (fields.put(name, value(parser, at)) != null) {
                    throw SyntaxException.repeated(at, name);
                }
            }
            return new Node.Fields(line, fields);
        }
        return new Node.Text(line, parser.hasToken(JsonToken.VALUE_NULL) ? null : parser.getText());
    }

    private static int line(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }
}
