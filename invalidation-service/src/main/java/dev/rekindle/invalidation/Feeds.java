package dev.rekindle.invalidation;

import com.google.common.base.Ticker;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.coherence.Matcher;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.runtime.DatasetHome;
import dev.rekindle.runtime.Inbox;
import dev.rekindle.runtime.Settings;
import dev.rekindle.runtime.SourceDefinition;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Chooses the feed for each kind of tracking. */
@Singleton
class Feeds {
    private final Settings settings;
    private final KafkaEvents kafka;
    private final Inbox inbox;
    private final DatasetHome datasets;
    private final Ticker ticker;
    private final MeterRegistry metrics;

    Feeds(
            Settings settings,
            KafkaEvents kafka,
            Inbox inbox,
            Ticker ticker,
            MeterRegistry metrics,
            DatasetHome datasets) {
        this.datasets = datasets;
        this.settings = settings;
        this.kafka = kafka;
        this.inbox = inbox;
        this.ticker = ticker;
        this.metrics = metrics;
    }

    /** It may block. A failure ends the epoch, and is reported as the source's problem. */
    Feed open(Feed.Host host, ProducerFeed producers) {
        return switch (host.source().tracking().kind()) {
            case PROBE -> probes(host);
            case EVENTS -> producers;
            case PUBLISHES -> new DatasetFeed(host, datasets.datasets());
            case TIMER -> Feed.NONE;
            case STREAM -> throw new IllegalArgumentException("A streamed source has no feed.");
        };
    }

    /** Every epoch has one, whatever its tracking. It reads nothing until it is used. */
    ProducerFeed producers(Supplier<SourceDefinition> source, Matcher matcher, Consumer<Event> accept) {
        MappedTopics.Sink sink = new MappedTopics.Sink() {
            @Override
            public Map<String, ValueType> columnsMeantBy(TableName spelling) {
                return matcher.columnsMeantBy(spelling);
            }

            @Override
            public void accept(Event event) {
                accept.accept(event);
            }

            @Override
            public CompletableFuture<Void> deadLetter(ConsumerRecord<byte[], byte[]> record, String reason) {
                return inbox.deadLetter(record, reason);
            }

            @Override
            public void count(int records) {
                metrics.counter(
                                "rekindle.producer.records",
                                "source",
                                source.get().name())
                        .increment(records);
            }
        };
        return new ProducerFeed(source, sink, kafka, ticker);
    }

    private Feed probes(Feed.Host host) {
        return new ProbeFeed(
                host, new SourceProber(host::source, settings.drivers(), metrics), ticker, InstantSource.system());
    }
}
