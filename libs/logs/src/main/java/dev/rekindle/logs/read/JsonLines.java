package dev.rekindle.logs.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.CharConversionException;
import java.io.IOException;

/** Goes through a file with a JSON object on each line. A line that is anything else is reported, and spoils no other. */
final class JsonLines {
    static final JsonFactory JSON = new JsonFactory();

    /** Reads one object's fields, after its opening brace. */
    interface Reader {
        void read(JsonParser object) throws IOException;
    }

    private JsonLines() {}

    static void read(Lines lines, Execution.Sink sink, Reader reader) throws IOException {
        while (lines.next()) {
            try (JsonParser json = JSON.createParser(lines.bytes, lines.start, lines.end - lines.start)) {
                JsonToken first = json.nextToken();
                if (first == JsonToken.START_OBJECT && !lines.cut) {
                    reader.read(json);
                } else if (first != null) {
                    sink.unreadable(lines.number);
                }
            } catch (JsonProcessingException | CharConversionException malformed) {
                sink.unreadable(lines.number);
            }
        }
    }
}
