package dev.rekindle.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import io.cloudevents.CloudEvent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one partition's Debezium events, in their order. */
final class Debezium {
    private static final Set<String> BINLOG_CONNECTORS = Set.of("mysql", "mariadb");
    private static final String ATTRIBUTE = "iodebezium";

    /** Less than this may be only the rounding of a binary log's times. */
    private static final long LEAST_LAG_MILLIS = 1_000;

    /** The default name of a row's schema, unless Avro's rules have added characters to the table's name. */
    private static final Pattern SCHEMA_NAME =
            Pattern.compile("(?!.*(?:_u\\p{XDigit}{4}|\\._\\d)).+\\.([^.]+)\\.([^.]+)\\.Value");

    private final EventReader.Origin origin;
    private byte @Nullable [] deletedKey;

    Debezium(EventReader.Origin origin) {
        this.origin = origin;
    }

    static boolean isEnvelope(JsonNode value) {
        return value.path("op").isTextual() && value.path("source").isObject();
    }

    static boolean isSchemaChange(JsonNode value) {
        return value.path("source").isObject() && (value.has("ddl") || value.has("tableChanges"));
    }

    static boolean isTransactionMarker(JsonNode value) {
        String status = Json.text(value.path("status"));
        return (status.equals("BEGIN") || status.equals("END"))
                && value.has("event_count")
                && value.has("data_collections");
    }

    static boolean isCloudEvent(CloudEvent event) {
        return event.getExtension(ATTRIBUTE + "op") != null;
    }

    /** Puts the attributes back where an envelope has them. */
    void cloudEvent(CloudEvent event, Payload data, byte @Nullable [] key, Consumer<Notice> out) {
        ObjectNode envelope = Json.MAPPER.createObjectNode();
        ObjectNode source = envelope.putObject("source");
        for (String name : List.of("connector", "db", "schema", "table", "snapshot")) {
            source.put(name, Objects.toString(event.getExtension(ATTRIBUTE + name), ""));
        }
        envelope.put("op", String.valueOf(event.getExtension(ATTRIBUTE + "op")));
        envelope.set("before", data.value().get("before"));
        envelope.set("after", data.value().get("after"));
        envelope(new Payload(envelope, data.schema()), key, out);
    }

    void envelope(Payload payload, byte @Nullable [] key, Consumer<Notice> out) {
        JsonNode event = payload.value();
        JsonNode source = event.path("source");
        String op = event.path("op").asText();
        TableName table = tableIn(source, "");
        deletedKey = op.equals("d") ? key : null;
        if (op.equals("m")) {
            return;
        }
        lag(event.path("ts_ms"), source.path("ts_ms"), out);
        if (table == null) {
            origin.anything(out);
        } else {
            change(table, op, source, "", event.path("before"), event.path("after"), payload, key, out);
        }
    }

    /** A row alone, with whatever fields {@code ExtractNewRecordState} was asked to add. */
    void unwrapped(Payload payload, byte @Nullable [] key, Consumer<Notice> out) {
        JsonNode row = payload.value();
        String op = row.path("__deleted").asBoolean() ? "d" : row.path("__op").asText("u");
        TableName table = tableOfUnwrapped(payload);
        deletedKey = op.equals("d") ? key : null;
        lag(row.path("__ts_ms"), row.path("__source_ts_ms"), out);
        if (table == null) {
            origin.anything(out);
        } else {
            JsonNode before = op.equals("d") ? row : MissingNode.getInstance();
            change(table, op, row, row.has("__source_connector") ? "__source_" : "__", before, row, payload, key, out);
        }
    }

    /** One that follows its delete adds nothing. Any other may be the only sign of one. */
    void tombstone(byte @Nullable [] key, Consumer<Notice> out) {
        if (key == null || !Arrays.equals(key, deletedKey)) {
            origin.anything(out);
        }
        deletedKey = null;
    }

    private void change(
            TableName table,
            String op,
            JsonNode source,
            String prefix,
            JsonNode before,
            JsonNode after,
            Payload payload,
            byte @Nullable [] key,
            Consumer<Notice> out) {
        String snapshot = source.path(prefix + "snapshot").asText();
        if (snapshot.equals("first") || snapshot.equals("last")) {
            // The connector had no position, so it may have missed anything, such as a table being emptied.
            out.accept(Notice.EVERYTHING);
            return;
        }
        if (op.equals("t")) {
            out.accept(new Notice.Row(table, RowChange.TRUNCATE, Set.of()));
            return;
        }
        Map<String, ValueType> watched = origin.columns().apply(table);
        boolean streamed = snapshot.isEmpty() || snapshot.equals("false") || snapshot.equals("null");
        if (watched.isEmpty() || !streamed || !(op.equals("c") || op.equals("u") || op.equals("d"))) {
            out.accept(new Notice.Table(table));
            return;
        }
        String connector = Json.text(source.path(prefix + "connector"));
        boolean binlog = BINLOG_CONNECTORS.contains(connector);
        RowImages images = new RowImages(
                watched, payload.schema(), new Cells(binlog || connector.isEmpty(), origin.unavailableValue()));
        Map<String, @Nullable String> old = op.equals("c")
                ? Map.of()
                : binlog ? images.whole(before) : images.partial(before, Suppliers.memoize(() -> keyOf(key)));
        RowChange change =
                switch (op) {
                    case "c" -> RowChange.insert(images.whole(after));
                    case "d" -> RowChange.delete(old);
                    // The connector may leave columns out, so those that differ here need not be all that changed.
                    default -> RowChange.update(old, images.whole(after), null);
                };
        out.accept(new Notice.Row(table, change, images.mayBeNull()));
    }

    private @Nullable TableName tableOfUnwrapped(Payload payload) {
        TableName named = tableIn(payload.value(), payload.value().has("__source_table") ? "__source_" : "__");
        if (named != null || !origin.tables().isEmpty()) {
            return named == null && origin.tables().size() == 1
                    ? origin.tables().get(0)
                    : named;
        }
        var parts = SCHEMA_NAME.matcher(
                payload.schema() == null ? "" : payload.schema().name());
        return parts.matches() ? new TableName(parts.group(1), parts.group(2)) : null;
    }

    /** A database stands for the schema only where it is known that there are no schemas. */
    private static @Nullable TableName tableIn(JsonNode source, String prefix) {
        String table = Json.text(source.path(prefix + "table"));
        boolean binlog = BINLOG_CONNECTORS.contains(Json.text(source.path(prefix + "connector")));
        String schema = Json.text(source.path(prefix + (binlog ? "db" : "schema")));
        return table.isEmpty() || schema.length() + table.length() > 512 ? null : new TableName(schema, table);
    }

    private static void lag(JsonNode processedAt, JsonNode writtenAt, Consumer<Notice> out) {
        long lag = processedAt.asLong() - writtenAt.asLong();
        if (writtenAt.asLong() > 0 && lag > LEAST_LAG_MILLIS) {
            out.accept(new Notice.Lag(lag));
        }
    }

    private static JsonNode keyOf(byte @Nullable [] key) {
        try {
            List<JsonNode> values = key == null ? List.of() : Json.values(key);
            return values.size() == 1 ? Payload.of(values.get(0)).value() : MissingNode.getInstance();
        } catch (UnreadableException ofAnotherFormat) {
            return MissingNode.getInstance();
        }
    }
}
