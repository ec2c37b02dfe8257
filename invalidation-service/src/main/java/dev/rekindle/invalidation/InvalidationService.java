package dev.rekindle.invalidation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.cluster.infinispan.InfinispanStore;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.cluster.kafka.OutsideEvent;
import dev.rekindle.core.event.Event;
import dev.rekindle.runtime.Inbox;
import dev.rekindle.runtime.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.smallrye.common.annotation.Blocking;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Feeds each source's matcher from Kafka. */
@Startup
@Singleton
class InvalidationService {
    private static final Executor RETRY = CompletableFuture.delayedExecutor(500, MILLISECONDS);

    private final Map<String, SourceWatcher> watchers = new TreeMap<>();
    private final Inbox inbox;
    private final KafkaEvents events;

    InvalidationService(
            Settings settings,
            Inbox inbox,
            KafkaEvents events,
            InfinispanStore store,
            Ticker ticker,
            MeterRegistry metrics) {
        this.inbox = inbox;
        this.events = events;
        settings.sources()
                .forEach((name, source) ->
                        watchers.put(name, new SourceWatcher(source, settings, events, store, ticker, metrics)));
        watchers.values().forEach(SourceWatcher::start);
    }

    @Blocking
    @Incoming("changes")
    void changes(ConsumerRecords<byte[], byte[]> records) {
        inbox.read(records, this::match, record -> announcementsIn(record).forEach(this::match));
    }

    @Blocking
    @Incoming("tickets")
    void tickets(ConsumerRecords<byte[], byte[]> records) {
        inbox.read(records, event -> {
            if (event instanceof Event.Request) {
                match(event);
            }
        });
    }

    /**
     * Passes outsiders' announcements on to the changes topic, where whichever process runs the matcher sees them. The
     * offsets are committed only after that.
     */
    @Blocking
    @Incoming("announcements")
    CompletionStage<Void> announcements(ConsumerRecords<byte[], byte[]> records) {
        Set<Event.Announcement> distinct = new LinkedHashSet<>();
        records.forEach(record -> distinct.addAll(announcementsIn(record)));
        return CompletableFuture.allOf(distinct.stream().map(this::deliver).toArray(CompletableFuture<?>[]::new));
    }

    /** Runs before the broker's client is closed, so that no epoch ends with a complaint about that. */
    void close(@Observes ShutdownEvent shutdown) {
        watchers.values().forEach(SourceWatcher::close);
    }

    private void match(Event event) {
        Optional.ofNullable(watchers.get(event.source())).ifPresent(watcher -> watcher.accept(event));
    }

    private List<Event.Announcement> announcementsIn(ConsumerRecord<byte[], byte[]> record) {
        OutsideEvent event = OutsideEvent.read(record, watchers.keySet());
        Optional.ofNullable(event.fault()).ifPresent(fault -> inbox.deadLetter(record, fault));
        return event.announcements();
    }

    /** A retry covers the whole source, which is small enough for any broker to take. */
    private CompletableFuture<Void> deliver(Event.Announcement announcement) {
        return events.send(announcement)
                .exceptionallyComposeAsync(
                        failure -> deliver(Event.Announcement.everythingIn(announcement.source())), RETRY);
    }
}
