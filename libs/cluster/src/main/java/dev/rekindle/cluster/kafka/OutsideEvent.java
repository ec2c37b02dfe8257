package dev.rekindle.cluster.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.core.event.Event;
import dev.rekindle.formats.CloudEvents;
import dev.rekindle.formats.OwnEvent;
import dev.rekindle.formats.UnreadableException;
import io.cloudevents.CloudEvent;
import java.util.List;
import java.util.Objects;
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
    public static OutsideEvent read(ConsumerRecord<byte[], byte[]> record, Set<String> sources) {
        String key = record.key() == null ? "" : new String(record.key(), UTF_8);
        Set<String> concerned = sources.contains(key) ? Set.of(key) : sources;
        List<OutsideEvent> parts;
        try {
            parts = CloudEvents.in(TopicReader.messageOf(record)).stream()
                    .map(event -> read(event, sources, concerned))
                    .toList();
        } catch (UnreadableException e) {
            return unreadable(concerned, "It is not a CloudEvent with JSON data.");
        }
        return new OutsideEvent(
                parts.stream()
                        .flatMap(part -> part.announcements.stream())
                        .distinct()
                        .toList(),
                parts.stream().anyMatch(OutsideEvent::reread),
                parts.stream()
                        .map(OutsideEvent::fault)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    private static OutsideEvent read(CloudEvent envelope, Set<String> sources, Set<String> concerned) {
        OwnEvent event;
        try {
            event = OwnEvent.of(envelope);
        } catch (UnreadableException e) {
            return unreadable(concerned, e.getMessage());
        }
        if (event.source() != null && !sources.contains(event.source())) {
            return new OutsideEvent(List.of(), event.reread(), "Its source is not one of " + sources + ".");
        }
        Set<String> named = event.source() == null ? sources : Set.of(event.source());
        List<String> tables = event.tables();
        return new OutsideEvent(tables == null ? List.of() : announced(named, tables), event.reread(), event.fault());
    }

    private static OutsideEvent unreadable(Set<String> concerned, String fault) {
        return new OutsideEvent(announced(concerned, List.of()), false, fault);
    }

    private static List<Event.Announcement> announced(Set<String> sources, List<String> tables) {
        return sources.stream()
                .map(source -> new Event.Announcement(source, tables, null))
                .toList();
    }
}
