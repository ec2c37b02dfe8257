package dev.rekindle.runtime;

import dev.rekindle.cluster.kafka.EventCodec;
import dev.rekindle.cluster.kafka.EventTraces;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.event.Event;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.api.trace.Tracer;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads records from the internal topics. No record can stop a channel. */
@Singleton
public class Inbox {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);

    private final EventCodec codec;
    private final KafkaEvents events;
    private final Tracer tracer;
    private final Counter deadLetters;
    private final Counter otherVersions;
    private final AtomicBoolean warnedOfNeighbours = new AtomicBoolean();

    Inbox(EventCodec codec, KafkaEvents events, MeterRegistry metrics, Tracer tracer) {
        this.tracer = tracer;
        this.codec = codec;
        this.events = events;
        this.deadLetters = metrics.counter("rekindle.dead.letters");
        this.otherVersions = metrics.counter("rekindle.events.unreadable");
    }

    /**
     * Hands over this deployment's events, and dead-letters anything unsigned. Another version's event arrives as an
     * announcement that anything in its source may have changed.
     */
    public void read(ConsumerRecords<byte[], byte[]> records, Consumer<Event> own) {
        read(records, own, record -> deadLetter(record, "This topic takes only Rekindle's own, signed events."));
    }

    public void read(
            ConsumerRecords<byte[], byte[]> records,
            Consumer<Event> own,
            Consumer<ConsumerRecord<byte[], byte[]>> unsigned) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            try {
                EventCodec.Reading reading = codec.read(record);
                if (reading instanceof EventCodec.Own signed) {
                    traced(record, signed.event(), own);
                } else if (reading instanceof EventCodec.OtherVersion other) {
                    otherVersions.increment();
                    own.accept(Event.Announcement.everythingIn(other.source()));
                } else if (reading instanceof EventCodec.Unsigned) {
                    unsigned.accept(record);
                } else if (!warnedOfNeighbours.getAndSet(true)) {
                    LOG.warn(
                            "Ignoring events on {} that are signed with another rekindle.cluster.secret.",
                            record.topic());
                }
            } catch (RuntimeException e) {
                LOG.error("Failed to handle a record on {}.", record.topic(), Redaction.withoutMessages(e));
                deadLetter(record, "Rekindle failed to handle it.");
            }
        }
    }

    /** For a second reader of a topic, which leaves whatever is not this deployment's event to the first. */
    public Optional<Event> own(ConsumerRecord<byte[], byte[]> record) {
        return codec.read(record) instanceof EventCodec.Own signed ? Optional.of(signed.event()) : Optional.empty();
    }

    /** Whatever the handler sends continues the record's trace. */
    public void traced(ConsumerRecord<byte[], byte[]> record, Event event, Consumer<Event> handler) {
        EventTraces.handle(tracer, record, event, handler);
    }

    public CompletableFuture<Void> deadLetter(ConsumerRecord<byte[], byte[]> record, String reason) {
        deadLetters.increment();
        return events.deadLetter(record, reason);
    }
}
