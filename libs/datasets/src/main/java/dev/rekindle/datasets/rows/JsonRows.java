package dev.rekindle.datasets.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.rekindle.core.dataset.ColumnType;
import java.io.IOException;
import java.io.StringWriter;
import java.util.BitSet;
import java.util.regex.Pattern;

/** Reads an array of objects, or objects one after another. Numbers are taken from their text. */
final class JsonRows {
    private static final int MAX_DEPTH = 100;
    /** The end of the parser's message, where it turns to its own settings. */
    private static final Pattern FOR_PROGRAMMERS =
            Pattern.compile("(?s)(: enable `| ?\\((start marker|for \\w+ starting|not recognized|[^(]*from `)).*");

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(CsvLayout.LONGEST_FIELD)
                    .build())
            .build();

    private final JsonParser json;
    private final RowLoader loader;
    private final Names names;
    private final BitSet given = new BitSet();

    private JsonRows(JsonParser json, RowLoader loader) {
        this.json = json;
        this.loader = loader;
        names = new Names(loader);
    }

    static void read(TextFile file) throws IOException {
        try (JsonParser json = JSON.createParser(file.open())) {
            try {
                new JsonRows(json, file.loader()).read();
            } catch (JsonProcessingException e) {
                String why = FOR_PROGRAMMERS.matcher(e.getOriginalMessage()).replaceFirst("");
                throw file.loader()
                        .refusal(
                                json.currentLocation().getLineNr(),
                                "It is not JSON that can be read: " + Findings.shortened(why, 200));
            }
        } catch (IOException e) {
            file.blameEncoding(e);
            throw e;
        }
    }

    /** Gives the text back if it is one JSON value. */
    static String checked(String text) {
        try (JsonParser json = JSON.createParser(text)) {
            json.nextToken();
            json.skipChildren().finishToken();
            if (json.nextToken() == null) {
                return text;
            }
        } catch (IOException e) {
            throw new BadValueException("is not JSON, or has over %d levels.".formatted(MAX_DEPTH));
        }
        throw new BadValueException("is more than one JSON value.");
    }

    private void read() throws IOException {
        if (json.nextToken() == null) {
            throw loader.refusal(0, "It is empty. For no rows, send [].");
        }
        do {
            if (json.currentToken() == JsonToken.START_ARRAY) {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    row();
                }
            } else {
                row();
            }
        } while (json.nextToken() != null);
    }

    private void row() throws IOException {
        loader.begin(json.currentTokenLocation().getLineNr());
        given.clear();
        if (json.currentToken() == JsonToken.START_OBJECT) {
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                member(name);
                json.skipChildren();
            }
            if (given.isEmpty()) {
                loader.reject(null, "It has none of the table's columns: %s.".formatted(names.listed()));
            }
        } else {
            loader.reject(null, "A row must be an object, with a member for each column.");
            json.skipChildren();
        }
        loader.end();
    }

    private void member(String name) throws IOException {
        int column = names.columnOf(name);
        JsonToken token = json.currentToken();
        if (column == Names.NONE) {
            if (!loader.reading.ignoreExtra()) {
                loader.reject(name, names.unknown());
            }
            return;
        }
        if (given.get(column)) {
            loader.reject(name, "It is given twice.");
        }
        given.set(column);
        if (token == JsonToken.VALUE_NULL) {
            return;
        }
        if (loader.kindOf(column) == ColumnType.Kind.JSON) {
            loader.set(column, whole(), true);
        } else if (token.isStructStart()) {
            loader.reject(name, "Only a json column can take an object or an array.");
        } else {
            loader.set(column, json.getText(), token != JsonToken.VALUE_STRING);
        }
    }

    private String whole() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            int depth = 0;
            do {
                JsonToken token = json.currentToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (token.isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
                if (text.getBuffer().length() > CsvLayout.LONGEST_FIELD) {
                    throw loader.refusal(
                            json.currentLocation().getLineNr(),
                            "A value has over %d characters.".formatted(CsvLayout.LONGEST_FIELD));
                }
            } while (depth > 0 && json.nextToken() != null);
        }
        return text.toString();
    }
}
