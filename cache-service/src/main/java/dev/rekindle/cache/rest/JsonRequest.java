package dev.rekindle.cache.rest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.google.common.base.Ascii;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.ArrayText;
import dev.rekindle.core.query.Query;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JSON object from a request. Every refusal names the field. */
final class JsonRequest {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_TOKENS = 250_000;

    private static final int MAX_ARRAY_DIMENSIONS = 6;
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .build())
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private final JsonNode object;

    private JsonRequest(String what, JsonNode object, List<String> fields) {
        this.object = object;
        if (!object.isObject()) {
            throw invalid(what + " must be a JSON object.");
        }
        object.fieldNames().forEachRemaining(name -> {
            if (!fields.contains(name)) {
                throw invalid("Unknown field \"%s\". The fields are: %s."
                        .formatted(Ascii.truncate(name, 80, "..."), String.join(", ", fields)));
            }
        });
    }

    static JsonRequest parse(Buffer body, List<String> fields) {
        try {
            return new JsonRequest("The body", JSON.readTree(body.getBytes()), fields);
        } catch (StreamConstraintsException e) {
            throw new RekindleException(
                    ErrorCode.REQUEST_TOO_LARGE,
                    "The body may have %d JSON tokens and %d levels of nesting, and a number 1000 digits."
                            .formatted(MAX_TOKENS, MAX_DEPTH));
        } catch (JsonProcessingException e) {
            String where = e.getLocation() == null
                    ? ""
                    : " at line %d, column %d"
                            .formatted(
                                    e.getLocation().getLineNr(), e.getLocation().getColumnNr());
            throw invalid("The body is not valid JSON%s: %s".formatted(where, e.getOriginalMessage()));
        } catch (IOException | NumberFormatException e) {
            throw invalid("The body is not valid JSON: " + e.getMessage());
        }
    }

    static RekindleException invalid(String message) {
        return new RekindleException(ErrorCode.INVALID_REQUEST, message);
    }

    Optional<String> text(String field) {
        return field(field, JsonNode::isTextual, "a string").map(JsonNode::asText);
    }

    boolean flag(String field) {
        return field(field, JsonNode::isBoolean, "true or false")
                .map(JsonNode::asBoolean)
                .orElse(false);
    }

    String requiredText(String field) {
        return text(field).orElseThrow(() -> missing(field));
    }

    Optional<List<String>> texts(String field) {
        return field(
                        field,
                        node -> node.isArray() && node.valueStream().allMatch(JsonNode::isTextual),
                        "an array of strings")
                .map(node -> node.valueStream().map(JsonNode::asText).toList());
    }

    boolean has(String field) {
        return object.hasNonNull(field);
    }

    /** None if it is not given. */
    List<String> scalars(String field) {
        return field(
                        field,
                        node -> node.isArray() && node.valueStream().allMatch(JsonRequest::isScalar),
                        "an array of strings, numbers or booleans")
                .map(node -> node.valueStream().map(JsonNode::asText).toList())
                .orElse(List.of());
    }

    private static boolean isScalar(JsonNode value) {
        return value.isValueNode() && !value.isNull();
    }

    /** Zero if it is not given. */
    long count(String field) {
        return field(field, JsonRequest::isCount, "a whole number from 0 to 10^12")
                .map(JsonNode::asLong)
                .orElse(0L);
    }

    List<Long> counts(String field) {
        return field(
                        field,
                        node -> node.isArray() && node.valueStream().allMatch(JsonRequest::isCount),
                        "an array of whole numbers from 0 to 10^12")
                .map(node -> node.valueStream().map(JsonNode::asLong).toList())
                .orElse(List.of());
    }

    private static boolean isCount(JsonNode node) {
        return node.isIntegralNumber() && node.canConvertToLong() && node.asLong() >= 0 && node.asLong() <= 1e12;
    }

    Optional<JsonRequest> object(String field, List<String> fields) {
        return field(field, JsonNode::isObject, "an object").map(node -> new JsonRequest(field, node, fields));
    }

    /** Reads each object of an array that must be there. A refusal says which object it is about. */
    <T> List<T> each(String field, List<String> fields, Function<JsonRequest, T> reader) {
        List<T> read = new ArrayList<>();
        for (JsonNode element : field(field, JsonNode::isArray, "an array").orElseThrow(() -> missing(field))) {
            try {
                read.add(reader.apply(new JsonRequest("It", element, fields)));
            } catch (RekindleException e) {
                throw new RekindleException(
                        e.code(), e.sqlState(), "%s[%d]: %s".formatted(field, read.size(), e.getMessage()), e);
            }
        }
        return read;
    }

    private static RekindleException missing(String field) {
        return invalid("The field \"" + field + "\" is required.");
    }

    /** Reads {@code sql}, {@code params} and {@code settings}. */
    Query query(String source) {
        List<@Nullable String> params = new ArrayList<>();
        List<Integer> hints = new ArrayList<>();
        field("params", JsonNode::isArray, "an array")
                .ifPresent(array -> array.forEach(param -> {
                    params.add(param.isNull() ? null : paramText(param, 1));
                    hints.add(param.isBoolean() || param.path(0).isBoolean() ? Query.WRITTEN_AS_BOOLEAN : 0);
                }));
        return new Query(
                source,
                requiredText("sql"),
                params,
                settings(),
                hints.contains(Query.WRITTEN_AS_BOOLEAN) ? hints : List.of(),
                null);
    }

    Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        field(
                        "settings",
                        node -> node.isObject() && node.valueStream().allMatch(JsonRequest::isScalar),
                        "an object of strings")
                .ifPresent(node -> node.forEachEntry((name, value) -> settings.put(name, value.asText())));
        return settings;
    }

    /** Reads {@code consistency}. */
    boolean isStrict() {
        String consistency = text("consistency").orElse("bounded");
        if (!consistency.equals("strict") && !consistency.equals("bounded")) {
            throw invalid("The field \"consistency\" must be \"strict\" or \"bounded\".");
        }
        return consistency.equals("strict");
    }

    /** Reads {@code params} as an object. One that is null counts as not given. */
    Map<String, List<String>> namedParams() {
        Map<String, List<String>> params = new HashMap<>();
        field("params", JsonNode::isObject, "an object")
                .ifPresent(named -> named.forEachEntry((name, value) -> {
                    if (!value.isNull()) {
                        Stream<JsonNode> values = value.isArray() ? value.valueStream() : Stream.of(value);
                        params.put(name, values.map(JsonRequest::scalarText).toList());
                    }
                }));
        return params;
    }

    private static String scalarText(JsonNode value) {
        if (!isScalar(value)) {
            throw invalid("Each of \"params\" must be a string, a number, a boolean or an array of those.");
        }
        return value.asText();
    }

    /** An array becomes a PostgreSQL array, and an object stays JSON. */
    private static String paramText(JsonNode param, int dimension) {
        if (!param.isArray()) {
            return param.isObject() ? param.toString() : param.asText();
        }
        if (dimension > MAX_ARRAY_DIMENSIONS) {
            throw invalid("An array in \"params\" may have at most " + MAX_ARRAY_DIMENSIONS + " dimensions.");
        }
        return param.valueStream()
                .map(element -> {
                    String text = element.isNull() ? "NULL" : paramText(element, dimension + 1);
                    return element.isNull() || element.isArray() ? text : ArrayText.element(text);
                })
                .collect(Collectors.joining(",", "{", "}"));
    }

    private Optional<JsonNode> field(String name, Predicate<JsonNode> valid, String expected) {
        JsonNode value = object.get(name);
        if (value == null || value.isNull()) {
            return Optional.empty();
        }
        if (!valid.test(value)) {
            throw invalid("The field \"%s\" must be %s.".formatted(name, expected));
        }
        return Optional.of(value);
    }
}
