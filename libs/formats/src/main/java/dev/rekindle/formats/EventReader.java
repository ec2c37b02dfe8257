package dev.rekindle.formats;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import io.cloudevents.CloudEvent;
import io.cloudevents.CloudEventData;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the messages of one partition or one request, whatever their format. Nothing is passed over unless it is known
 * to change no table: what says too little stands for all that its origin covers. Not thread-safe.
 */
public final class EventReader {
    private final Origin origin;
    private final Debezium debezium;
    private final JsonPayloads json = new JsonPayloads();

    /**
     * Where messages come from.
     *
     * @param tables those that it covers; with none, the whole source
     * @param columns those whose values are wanted, for a table as a producer spells it
     * @param others whether an announcement for this other source is dealt with elsewhere
     * @param heartbeats it may carry Debezium's, so that a lone {@code ts_ms} is not a row
     */
    public record Origin(
            String source,
            List<TableName> tables,
            Function<TableName, Map<String, ValueType>> columns,
            Predicate<String> others,
            boolean heartbeats,
            @Nullable SchemaRegistry registry,
            String unavailableValue) {
        public static final String UNAVAILABLE_VALUE = "__debezium_unavailable_value";

        void anything(Consumer<Notice> out) {
            if (tables.isEmpty()) {
                out.accept(Notice.EVERYTHING);
            }
            tables.forEach(table -> out.accept(new Notice.Table(table)));
        }
    }

    public EventReader(Origin origin) {
        this.origin = origin;
        this.debezium = new Debezium(origin);
    }

    public void read(Message message, Consumer<Notice> out) {
        guarded(out, () -> {
            if (message.isBinaryCloudEvent()) {
                cloudEvent(CloudEvents.binary(message), message, out);
            } else if (message.body().length == 0) {
                debezium.tombstone(message.key(), out);
            } else if (SchemaRegistry.isFramed(message.body())) {
                Optional.ofNullable(avro(message.body()))
                        .ifPresentOrElse(payload -> event(payload, message, out), () -> origin.anything(out));
            } else {
                json.in(message.body()).forEach(payload -> guarded(out, () -> event(payload, message, out)));
            }
        });
    }

    /** For a message that could not even be taken in. */
    public void refuse(String reason, Consumer<Notice> out) {
        origin.anything(out);
        out.accept(new Notice.Unreadable(reason));
    }

    private void guarded(Consumer<Notice> out, Runnable reading) {
        try {
            reading.run();
        } catch (UnreadableException e) {
            refuse(e.getMessage(), out);
        } catch (RuntimeException e) {
            refuse("Reading it failed with " + e.getClass().getSimpleName() + ".", out);
        }
    }

    private void event(Payload payload, Message message, Consumer<Notice> out) {
        JsonNode value = payload.value();
        if (message.isStructuredCloudEvent() || value.has("specversion")) {
            cloudEvent(CloudEvents.structured(value), message, out);
        } else if (value.isNull()) {
            debezium.tombstone(message.key(), out);
        } else if (!value.isObject()) {
            throw new UnreadableException("It is not a JSON object.");
        } else if (!known(payload, message, out)) {
            debezium.unwrapped(payload, message.key(), out);
        }
    }

    /** Returns false if it has none of the shapes that say what they are. */
    private boolean known(Payload payload, Message message, Consumer<Notice> out) {
        JsonNode value = payload.value();
        if (Debezium.isEnvelope(value)) {
            debezium.envelope(payload, message.key(), out);
        } else if (Debezium.isSchemaChange(value)) {
            out.accept(SchemaChanges.read(value));
        } else if (value.has("eventTime") && OpenLineage.isEvent(value)) {
            OpenLineage.read(value, out);
        } else if (origin.heartbeats()
                && value.size() == 1
                && value.path("ts_ms").isIntegralNumber()) {
            out.accept(new Notice.Heartbeat(value.path("ts_ms").asLong()));
        } else {
            return Debezium.isTransactionMarker(value);
        }
        return true;
    }

    private void cloudEvent(CloudEvent event, Message message, Consumer<Notice> out) {
        if (event.getType().startsWith(OwnEvent.TYPE_PREFIX)) {
            announcement(OwnEvent.of(event), out);
            return;
        }
        JsonNode data = CloudEvents.data(event);
        Payload payload = Payload.of(data);
        CloudEventData bytes = event.getData();
        if (data.isBinary() && bytes != null && origin.registry() != null && SchemaRegistry.isFramed(bytes.toBytes())) {
            payload = requireNonNullElse(avro(bytes.toBytes()), payload);
        }
        if (Debezium.isCloudEvent(event)) {
            debezium.cloudEvent(event, payload, message.key(), out);
        } else if (!known(payload, message, out)) {
            origin.anything(out);
        }
    }

    private void announcement(OwnEvent event, Consumer<Notice> out) {
        if (event.reread()) {
            throw new UnreadableException("A catalog-changed event belongs on the announcements topic.");
        }
        if (event.source() != null && !event.source().equals(origin.source())) {
            if (!origin.others().test(event.source())) {
                throw new UnreadableException("It names a source that it was not sent to.");
            }
            return;
        }
        out.accept(new Notice.Announced(requireNonNull(event.tables())));
        if (event.fault() != null) {
            out.accept(new Notice.Unreadable(event.fault()));
        }
    }

    private @Nullable Payload avro(byte[] body) {
        SchemaRegistry registry = origin.registry();
        if (registry == null) {
            throw new UnreadableException("It seems to be Avro, which needs a topic with a schemaRegistry.");
        }
        return registry.decode(body);
    }
}
