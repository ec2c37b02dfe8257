package dev.rekindle.logs.read;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.rekindle.core.query.ArrayText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row of a plain file: some SQL, and whatever else its columns say. */
final class PlainRow {
    static final String SQL_NAMES = "sql|query|statement|(?:sql|query|statement)[ _-]?text";

    private static final ObjectMapper TREES = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private final Map<Column, String> cells = new EnumMap<>(Column.class);
    private final Times times;
    private String lastTime = "";
    private long second = Execution.UNKNOWN;

    enum Column {
        SQL(SQL_NAMES),
        PARAMS("params|parameters"),
        SETTINGS("settings"),
        TIME("time|timestamp|at|date|logtime|starttime|startedat"),
        MILLIS("durationms|duration|ms|meanexectime|meantime"),
        COUNT("count|calls|reads"),
        USER("user|username|usename"),
        DATABASE("database|db|dbname|datname");

        private final Pattern names;

        Column(String names) {
            this.names = Pattern.compile(names);
        }

        /** Letter case, spaces and punctuation do not matter. */
        static Optional<Column> named(String heading) {
            String name = Ascii.toLowerCase(heading).replaceAll("[^a-z0-9]", "");
            return Stream.of(values())
                    .filter(column -> column.names.matcher(name).matches())
                    .findFirst();
        }
    }

    PlainRow(Times times) {
        this.times = times;
    }

    void clear() {
        cells.clear();
    }

    void set(Column column, String text) {
        cells.put(column, text.isEmpty() ? text : CharMatcher.whitespace().trimFrom(text));
    }

    /** Sets it from the parser's present value. */
    void set(Column column, JsonParser json) throws IOException {
        set(column, json.currentToken().isStructStart() ? TREES.readTree(json).toString() : json.getValueAsString(""));
    }

    boolean hasSql() {
        return !cell(Column.SQL).isEmpty();
    }

    /** @throws IOException if a cell is not what its column holds */
    Execution execution(long line, boolean cut) throws IOException {
        if (!cell(Column.TIME).equals(lastTime)) {
            lastTime = cell(Column.TIME);
            second = lastTime.isEmpty() ? Execution.UNKNOWN : times.parseCell(lastTime);
        }
        long micros = Numbers.ofCell(cell(Column.MILLIS), 3);
        long count = Numbers.ofCell(cell(Column.COUNT), 0);
        require(second != Execution.UNKNOWN, line, Column.TIME, "a time such as 2030-01-31 14:00:00");
        require(micros != Execution.UNKNOWN, line, Column.MILLIS, "milliseconds such as 1234.5");
        require(count != Execution.UNKNOWN, line, Column.COUNT, "a count");
        List<@Nullable String> params = new ArrayList<>();
        if (!cut && !cell(Column.PARAMS).isEmpty()) {
            json(line, Column.PARAMS, JsonNode::isArray, "a JSON array").forEach(value -> params.add(text(value)));
        }
        return new Execution(
                session(line),
                cell(Column.SQL),
                params,
                cut ? Skip.TOO_LONG : null,
                second,
                micros,
                count == Execution.UNKNOWN ? 1 : count);
    }

    private Session session(long line) throws IOException {
        Session session = new Session(false, cell(Column.USER), cell(Column.DATABASE));
        json(line, Column.SETTINGS, JsonNode::isObject, "a JSON object")
                .forEachEntry((name, value) -> session.set(Ascii.toLowerCase(name), text(value), false));
        return session;
    }

    /** As the REST API reads a parameter. */
    private static @Nullable String text(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream()
                    .map(element -> element.isNull()
                            ? "NULL"
                            : element.isArray() ? text(element) : ArrayText.element(requireNonNull(text(element))))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return value.isNull() ? null : value.isObject() ? value.toString() : value.asText();
    }

    private JsonNode json(long line, Column column, Predicate<JsonNode> valid, String expected) throws IOException {
        if (cell(column).isEmpty()) {
            return MissingNode.getInstance();
        }
        JsonNode value;
        try {
            value = TREES.readTree(cell(column));
        } catch (JsonProcessingException malformed) {
            value = MissingNode.getInstance();
        }
        require(valid.test(value), line, column, expected);
        return value;
    }

    private void require(boolean valid, long line, Column column, String expected) throws IOException {
        if (!valid && !cell(column).isEmpty()) {
            throw new IOException("Line %d has \"%s\" where it should have %s."
                    .formatted(line, Ascii.truncate(cell(column), 40, "..."), expected));
        }
    }

    private String cell(Column column) {
        return cells.getOrDefault(column, "");
    }
}
