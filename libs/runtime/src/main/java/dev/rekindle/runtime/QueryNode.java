package dev.rekindle.runtime;

import com.google.common.base.Ticker;
import dev.rekindle.cluster.infinispan.InfinispanStore;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.event.Event;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.engine.TrackedSource;
import dev.rekindle.sources.PostgresSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.quarkus.arc.properties.IfBuildProperty;
import io.quarkus.runtime.Startup;
import io.smallrye.common.annotation.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** The query path of a service that runs queries, with a ledger for each source that the matcher's rulings feed. */
@Startup
@Singleton
@IfBuildProperty(name = "service.runs-queries", stringValue = "true")
public class QueryNode {
    private final Map<String, Ledger> ledgers = new HashMap<>();
    private final List<PostgresSource> sources = new ArrayList<>();
    private final QueryEngine engine;
    private final Inbox inbox;

    QueryNode(
            Settings settings,
            InfinispanStore store,
            KafkaEvents events,
            Ticker ticker,
            Inbox inbox,
            MeterRegistry metrics) {
        this.inbox = inbox;
        List<TrackedSource> tracked = new ArrayList<>();
        settings.sources().forEach((name, source) -> {
            PostgresSource postgres = new PostgresSource(source);
            Ledger ledger = new Ledger(name, source.stalenessBound(), ticker, events);
            sources.add(postgres);
            ledgers.put(name, ledger);
            tracked.add(new TrackedSource(name, postgres, ledger, source.stalenessBound(), source.heartbeatInterval()));

            Tags tags = Tags.of("source", name);
            metrics.gauge("rekindle.pool.running", tags, postgres, PostgresSource::running);
            metrics.gauge("rekindle.pool.waiting", tags, postgres, PostgresSource::waiting);
            metrics.more().counter("rekindle.source.queries", tags, postgres, PostgresSource::executions);
            metrics.gauge("rekindle.tracking", tags, ledger, of -> of.isTrackingAt(ticker.read()) ? 1 : 0);
            metrics.gauge(
                    "rekindle.watermark.age.seconds",
                    tags,
                    ledger,
                    of -> of.heardUpTo() == ElapsedTime.NEVER ? Double.NaN : (ticker.read() - of.heardUpTo()) / 1e9);
        });
        this.engine = new QueryEngine(
                tracked,
                store,
                events,
                ticker,
                new QueryEngine.Limits(settings.resultMemory(), settings.maxResultSize()));
    }

    public QueryEngine engine() {
        return engine;
    }

    public Map<String, Ledger> ledgers() {
        return Collections.unmodifiableMap(ledgers);
    }

    @Blocking
    @Incoming("invalidations")
    void follow(ConsumerRecords<byte[], byte[]> records) {
        inbox.read(records, event -> {
            Ledger ledger = ledgers.get(event.source());
            if (ledger != null && event instanceof Event.Ruling ruling) {
                ledger.apply(ruling);
            } else if (ledger != null && event instanceof Event.StreamProblem problem) {
                ledger.apply(problem);
            }
        });
    }

    @PreDestroy
    void close() {
        engine.close();
        sources.forEach(PostgresSource::close);
    }
}
