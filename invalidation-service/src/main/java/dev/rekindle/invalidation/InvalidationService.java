package dev.rekindle.invalidation;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.cluster.infinispan.InfinispanStore;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.cluster.kafka.OutsideEvent;
import dev.rekindle.core.event.Event;
import dev.rekindle.runtime.DefinedSources;
import dev.rekindle.runtime.Inbox;
import dev.rekindle.runtime.Settings;
import dev.rekindle.runtime.SourceDefinition;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.smallrye.common.annotation.Blocking;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Feeds each source's matcher from Kafka. */
@Startup
@Singleton
class InvalidationService {
    private static final Executor RETRY = CompletableFuture.delayedExecutor(500, MILLISECONDS);

    private final Map<String, SourceWatcher> watchers = new ConcurrentSkipListMap<>();
    private final AtomicBoolean rereadDue = new AtomicBoolean();
    private final Inbox inbox;
    private final KafkaEvents events;
    private long nextChange = -1;

    InvalidationService(
            Settings settings,
            DefinedSources sources,
            Inbox inbox,
            KafkaEvents events,
            InfinispanStore store,
            Feeds feeds,
            Ticker ticker,
            MeterRegistry metrics) {
        this.inbox = inbox;
        this.events = events;
        sources.follow(new DefinedSources.Follower() {
            @Override
            public void start(SourceDefinition source) {
                stop(source.name());
                SourceWatcher watcher = new SourceWatcher(source, settings, events, store, feeds, ticker, metrics);
                watchers.put(source.name(), watcher);
                if (!source.off()) {
                    watcher.start();
                }
            }

            @Override
            public void adjust(SourceDefinition source) {
                requireNonNull(watchers.get(source.name())).adjust(source);
            }

            @Override
            public void purge(SourceDefinition source, List<String> tables) {
                requireNonNull(watchers.get(source.name())).purge(tables);
            }

            @Override
            public void stop(String name) {
                Optional.ofNullable(watchers.remove(name)).ifPresent(SourceWatcher::close);
            }
        });
    }

    @Blocking
    @Incoming("changes")
    void changes(ConsumerRecords<byte[], byte[]> records) {
        // Announcements are not numbered, so only the offsets show that some were deleted unread.
        boolean gap = false;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            gap |= nextChange >= 0 && record.offset() != nextChange;
            nextChange = record.offset() + 1;
        }
        if (gap) {
            watchers.values().forEach(SourceWatcher::lostChanges);
        }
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
        Map<Event.Announcement, CompletableFuture<Void>> distinct = new HashMap<>();
        records.forEach(record -> announcementsIn(record)
                .forEach(announcement -> inbox.traced(
                        record, announcement, event -> distinct.computeIfAbsent(announcement, this::deliver))));
        return CompletableFuture.allOf(distinct.values().toArray(CompletableFuture<?>[]::new));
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
        if (event.reread() && !rereadDue.getAndSet(true)) {
            // A burst becomes one event. Losing it costs only time, since every node reconciles on a schedule too.
            RETRY.execute(() -> {
                rereadDue.set(false);
                events.send(new Event.RereadWanted());
            });
        }
        return event.announcements();
    }

    /** A retry covers the whole source, which is small enough for any broker to take. */
    private CompletableFuture<Void> deliver(Event.Announcement announcement) {
        return events.send(announcement)
                .exceptionallyComposeAsync(
                        failure -> deliver(Event.Announcement.everythingIn(announcement.source())), RETRY);
    }
}
