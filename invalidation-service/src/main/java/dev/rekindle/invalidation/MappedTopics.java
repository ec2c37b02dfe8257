package dev.rekindle.invalidation;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import dev.rekindle.catalog.SecretRef;
import dev.rekindle.catalog.kinds.Producer;
import dev.rekindle.catalog.kinds.TopicPattern;
import dev.rekindle.cluster.kafka.TopicReader;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.formats.Digest;
import dev.rekindle.formats.EventReader;
import dev.rekindle.formats.Notice;
import dev.rekindle.formats.SchemaRegistry;
import dev.rekindle.runtime.SourceDefinition;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the records of one source's producers, and hands on what they say. */
final class MappedTopics implements TopicReader.Handler {
    /** More at once could crowd the matcher's rulings out of the sender's queue. */
    private static final int LETTERS_IN_FLIGHT = 32;

    private final SourceDefinition source;
    private final List<Mapped> producers;
    private final Sink sink;
    private final Map<TopicPartition, Reading> readings = new HashMap<>();

    interface Sink {
        Map<String, ValueType> columnsMeantBy(TableName spelling);

        /** It has been matched when this returns. */
        void accept(Event event);

        CompletableFuture<Void> deadLetter(ConsumerRecord<byte[], byte[]> record, String reason);

        void count(int records);
    }

    /** @param liveness null if it sends no heartbeats */
    private record Mapped(
            Producer producer,
            List<TopicPattern> patterns,
            @Nullable SchemaRegistry registry,
            @Nullable Liveness liveness) {
        Optional<String> heartbeatTopic() {
            String heartbeats = producer.heartbeatsInForce();
            return liveness == null || heartbeats.equals(Producer.OVER_HTTP)
                    ? Optional.empty()
                    : Optional.of(heartbeats);
        }

        Optional<TopicPattern> patternOf(String topic) {
            return patterns.stream().filter(pattern -> pattern.matches(topic)).findFirst();
        }
    }

    /** @param onlyHeartbeats no pattern maps the topic, so its records say nothing of tables */
    private record Reading(
            EventReader reader, List<Liveness> beating, List<Liveness> sending, boolean onlyHeartbeats) {}

    MappedTopics(SourceDefinition source, Sink sink, Ticker ticker, InstantSource clock) {
        this.source = source;
        this.sink = sink;
        this.producers = source.producers().stream()
                .map(producer -> new Mapped(
                        producer,
                        producer.patterns(),
                        registryOf(producer, ticker),
                        livenessOf(producer, ticker, clock)))
                .toList();
    }

    List<Producer> producers() {
        return source.producers();
    }

    Stream<Liveness> livenesses() {
        return producers.stream().map(Mapped::liveness).filter(Objects::nonNull);
    }

    void heardOverHttp(Event.ProducerHeard pulse) {
        livenessOf(mapped -> mapped.heartbeatTopic().isEmpty()).forEach(liveness -> liveness.heard(pulse));
    }

    @Override
    public boolean wants(String topic) {
        return producers.stream().anyMatch(mapped -> mapped.patternOf(topic).isPresent());
    }

    @Override
    public Set<String> named() {
        Set<String> names = new HashSet<>();
        for (Mapped mapped : producers) {
            mapped.heartbeatTopic().ifPresent(names::add);
            mapped.patterns().forEach(pattern -> pattern.name().ifPresent(names::add));
        }
        return names;
    }

    /** A reader that has failed may still be here when its successor arrives. */
    @Override
    public synchronized void read(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records) {
        Reading reading = readings.computeIfAbsent(partition, unused -> readingOf(partition.topic()));
        Digest digest = new Digest(source.name());
        List<Map.Entry<ConsumerRecord<byte[], byte[]>, String>> unreadable = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (reading.onlyHeartbeats()) {
                digest.accept(heartbeatIn(record, reading.reader()));
                continue;
            }
            reading.reader().read(TopicReader.messageOf(record), digest);
            String fault = digest.takeFault();
            if (fault != null) {
                unreadable.add(Map.entry(record, fault));
            }
        }
        digest.changes().forEach(sink::accept);
        digest.pulse().ifPresent(pulse -> {
            reading.beating().forEach(liveness -> liveness.heard(pulse));
            Event.ProducerHeard lag = new Event.ProducerHeard(source.name(), 0, pulse.lagMillis());
            reading.sending().forEach(liveness -> liveness.heard(lag));
        });
        sink.count(records.size());
        for (var letters : Lists.partition(unreadable, LETTERS_IN_FLIGHT)) {
            CompletableFuture.allOf(letters.stream()
                            .map(letter -> deadLetter(letter.getKey(), letter.getValue()))
                            .toArray(CompletableFuture<?>[]::new))
                    .exceptionally(alreadyLogged -> null)
                    .join();
        }
    }

    /** Debezium's CloudEvents converter writes a heartbeat with no value. */
    private static Notice heartbeatIn(ConsumerRecord<byte[], byte[]> record, EventReader reader) {
        List<Notice> notices = new ArrayList<>();
        reader.read(TopicReader.messageOf(record), notices::add);
        return notices.stream()
                .filter(Notice.Heartbeat.class::isInstance)
                .findFirst()
                .orElse(new Notice.Heartbeat(record.timestamp()));
    }

    /** Nobody can say which columns an unreadable record holds. */
    private CompletableFuture<Void> deadLetter(ConsumerRecord<byte[], byte[]> record, String reason) {
        return source.settings().neverStore().isEmpty()
                ? sink.deadLetter(record, reason)
                : sink.deadLetter(
                        new ConsumerRecord<>(record.topic(), record.partition(), record.offset(), null, null),
                        reason + " Its content is left out, because the source has a neverStore list.");
    }

    private Reading readingOf(String topic) {
        Predicate<Mapped> beats = mapped -> mapped.heartbeatTopic().equals(Optional.of(topic));
        Predicate<Mapped> sends = mapped -> mapped.patternOf(topic).isPresent();
        List<Mapped> senders = producers.stream().filter(sends).toList();
        boolean onlyHeartbeats = senders.isEmpty() || topic.startsWith(Producer.HEARTBEAT_PREFIX);
        Mapped first = producers.stream().filter(sends.or(beats)).findFirst().orElseThrow();
        List<List<TableName>> covered =
                senders.stream().map(mapped -> coverage(mapped, topic)).toList();
        EventReader reader = new EventReader(new EventReader.Origin(
                source.name(),
                covered.contains(List.of())
                        ? List.of()
                        : covered.stream().flatMap(List::stream).distinct().toList(),
                sink::columnsMeantBy,
                other -> false,
                onlyHeartbeats || producers.stream().anyMatch(beats),
                first.registry(),
                requireNonNullElse(first.producer().unavailableValue(), EventReader.Origin.UNAVAILABLE_VALUE)));
        return new Reading(reader, livenessOf(beats), livenessOf(sends), onlyHeartbeats);
    }

    private static List<TableName> coverage(Mapped mapped, String topic) {
        List<TableName> named = mapped.patternOf(topic).orElseThrow().tablesIn(topic);
        return mapped.producer().tables().isEmpty()
                ? named
                : TableName.readingsOf(mapped.producer().tables());
    }

    private List<Liveness> livenessOf(Predicate<Mapped> which) {
        return producers.stream()
                .filter(which)
                .map(Mapped::liveness)
                .filter(Objects::nonNull)
                .toList();
    }

    private static @Nullable Liveness livenessOf(Producer producer, Ticker ticker, InstantSource clock) {
        String heartbeats = producer.heartbeatsInForce();
        String where = heartbeats.equals(Producer.OVER_HTTP) ? "over HTTP" : "on " + heartbeats;
        return heartbeats.equals(Producer.NO_HEARTBEATS)
                ? null
                : new Liveness(where, producer.maxLagInForce(), ticker, clock);
    }

    private static @Nullable SchemaRegistry registryOf(Producer producer, Ticker ticker) {
        Producer.Registry registry = producer.schemaRegistry();
        if (registry == null) {
            return null;
        }
        SecretRef password = registry.password();
        return new SchemaRegistry(
                registry.url(), password == null ? null : () -> registry.user() + ":" + password.read(), ticker);
    }
}
