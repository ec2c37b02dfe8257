package dev.rekindle.cluster.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import dev.rekindle.core.event.Event;
import io.cloudevents.CloudEvent;
import io.cloudevents.CloudEventData;
import io.cloudevents.kafka.KafkaMessageFactory;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * What to do about a record from any producer. It can only ever drop results, and have the repository read again. One that cannot be read drops all that it
 * could concern: the source that it names anywhere, or else every source.
 *
 * @param reread it says that definitions or permissions have changed
 * @param fault why it belongs in the dead letters, if it does. It quotes nothing from the record.
 */
public record OutsideEvent(
        List<Event.Announcement> announcements,
        boolean reread,
        @Nullable String fault) {
    private static final String TYPE = EventCodec.typeName(Event.Announcement.class);
    private static final String CATALOG_TYPE = EventCodec.TYPE_PREFIX + "catalog-changed";
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    public static OutsideEvent read(ConsumerRecord<byte[], byte[]> record, Set<String> sources) {
        String key = record.key() == null ? "" : new String(record.key(), UTF_8);
        Set<String> concerned = sources.contains(key) ? Set.of(key) : sources;
        JsonNode data;
        boolean reread;
        try {
            CloudEvent envelope = KafkaMessageFactory.createReader(record).toEvent();
            CloudEventData bytes = envelope.getData();
            reread = envelope.getType().equals(CATALOG_TYPE);
            if (reread && (bytes == null || bytes.toBytes().length == 0)) {
                return new OutsideEvent(List.of(), true, null);
            }
            if (!(reread || envelope.getType().equals(TYPE)) || bytes == null) {
                return unreadable(
                        concerned,
                        "It is not a " + TYPE + " with data or a " + CATALOG_TYPE + ", and has no valid signature.");
            }
            data = JSON.readTree(bytes.toBytes());
        } catch (IOException | RuntimeException e) {
            return unreadable(concerned, "It is not a CloudEvent with JSON data.");
        }
        JsonNode source = data.path("source");
        if (source.isTextual() && !sources.contains(source.asText())) {
            return new OutsideEvent(List.of(), reread, "Its source is not one of " + sources + ".");
        }
        concerned = source.isTextual() ? Set.of(source.asText()) : sources;
        JsonNode tables = data.path("tables");
        if (!data.isObject()
                || !Set.of("source", "tables").containsAll(Lists.newArrayList(data.fieldNames()))
                || !(source.isTextual() || source.isMissingNode())
                || !(tables.isMissingNode() || isListOfNames(tables))) {
            return new OutsideEvent(
                    everythingIn(concerned),
                    reread,
                    "Its data may have only source, a name, and tables, " + Event.Announcement.TABLE_NAMES + ".");
        }
        if (reread && data.isEmpty()) {
            return new OutsideEvent(List.of(), true, null);
        }
        List<String> names = tables.valueStream().map(JsonNode::asText).toList();
        return new OutsideEvent(
                concerned.stream()
                        .map(name -> new Event.Announcement(name, names, null))
                        .toList(),
                reread,
                null);
    }

    private static boolean isListOfNames(JsonNode tables) {
        return tables.isArray()
                && tables.valueStream().allMatch(JsonNode::isTextual)
                && Event.Announcement.areTableNames(
                        tables.valueStream().map(JsonNode::asText).toList());
    }

    private static OutsideEvent unreadable(Set<String> concerned, String fault) {
        return new OutsideEvent(everythingIn(concerned), false, fault);
    }

    private static List<Event.Announcement> everythingIn(Set<String> sources) {
        return sources.stream().map(Event.Announcement::everythingIn).toList();
    }
}
