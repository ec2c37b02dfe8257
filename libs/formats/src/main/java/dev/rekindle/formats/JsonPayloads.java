package dev.rekindle.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses one partition's JSON records. A schema is several times as long as its payload and the same in record after
 * record, so one whose bytes repeat the last is not parsed again.
 */
final class JsonPayloads {
    private byte[] head = new byte[0];
    private @Nullable RowSchema schema;

    List<Payload> in(byte[] body) {
        if (schema != null
                && body.length > head.length + 2
                && body[body.length - 1] == '}'
                && Arrays.equals(body, 0, head.length, head, 0, head.length)
                && body[head.length] == '{') {
            List<JsonNode> rest = restOf(body);
            if (rest.size() == 1) {
                return List.of(new Payload(rest.get(0), schema));
            }
        }
        List<Payload> payloads = Json.values(body).stream().map(Payload::of).toList();
        if (payloads.size() == 1 && payloads.get(0).schema() != null) {
            head = Arrays.copyOf(body, payloadStart(body));
            schema = head.length == 0 ? null : payloads.get(0).schema();
        }
        return payloads;
    }

    private List<JsonNode> restOf(byte[] body) {
        try {
            return Json.values(body, head.length, body.length - 1);
        } catch (UnreadableException moreThanAPayload) {
            return List.of();
        }
    }

    /** Zero unless the schema comes first. */
    private static int payloadStart(byte[] body) {
        try (JsonParser parser = Json.MAPPER.createParser(body)) {
            if (parser.nextToken() != JsonToken.START_OBJECT || !"schema".equals(parser.nextFieldName())) {
                return 0;
            }
            parser.nextToken();
            parser.skipChildren().nextFieldName();
            parser.nextToken();
            return (int) Math.max(0, parser.currentTokenLocation().getByteOffset());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
