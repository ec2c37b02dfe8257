package dev.rekindle.loader;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.Query;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.Inbox;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.runtime.RekindleConfig;
import dev.rekindle.runtime.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import io.smallrye.common.annotation.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Gives each source's {@link Rewarmer} the query log and the matcher's verdicts. */
@Startup
@Singleton
class LoaderService {
    /** After a new epoch, warming waits for the watermark, since nothing can be cached before that. */
    private static final Duration TRACKING_POLL = Duration.ofMillis(200);

    private final Map<String, Rewarmer> rewarmers = new HashMap<>();
    private final ScheduledExecutorService timer = Threads.timer("warming");
    private final QueryEngine engine;
    private final Inbox inbox;
    private final MeterRegistry metrics;

    LoaderService(RekindleConfig config, Settings settings, QueryNode node, Inbox inbox, MeterRegistry metrics) {
        this.engine = node.engine();
        this.inbox = inbox;
        this.metrics = metrics;
        RekindleConfig.Warming warming = config.warming();
        if (!warming.enabled()) {
            return;
        }
        settings.sources().forEach((name, source) -> {
            Rewarmer rewarmer = new Rewarmer(
                    this::warm,
                    new Rewarmer.Policy(
                            warming.minReads(), warming.window(), source.pool().background()),
                    timer);
            rewarmers.put(name, rewarmer);
            requireNonNull(node.ledgers().get(name)).observe(new Ledger.Observer() {
                @Override
                public void ruled(Verdict verdict) {
                    if (verdict.status() == Verdict.Status.OUTDATED || verdict.status() == Verdict.Status.REVOKED) {
                        rewarmer.dropped(verdict.key());
                    }
                }

                @Override
                public void cleared() {
                    rewarmer.droppedAll();
                }
            });
        });
    }

    @Blocking
    @Incoming("queries")
    void queries(ConsumerRecords<byte[], byte[]> records) {
        inbox.read(records, event -> {
            Rewarmer rewarmer = rewarmers.get(event.source());
            if (rewarmer != null && event instanceof Event.QueriesRead log) {
                rewarmer.read(log.queries());
            }
        });
    }

    @PreDestroy
    void close() {
        timer.shutdownNow();
    }

    private CompletableFuture<Boolean> warm(Query query) {
        CompletableFuture<Void> tracking = new CompletableFuture<>();
        awaitTracking(query.source(), tracking);
        return tracking.thenCompose(ready -> engine.warm(query)).whenComplete((ran, failure) -> {
            String outcome = failure != null ? "failed" : ran ? "filled" : "not-needed";
            metrics.counter("rekindle.warmings", "source", query.source(), "outcome", outcome)
                    .increment();
        });
    }

    private void awaitTracking(String source, CompletableFuture<Void> tracking) {
        if (engine.status(source).lag() != null) {
            tracking.complete(null);
        } else {
            timer.schedule(() -> awaitTracking(source, tracking), TRACKING_POLL.toMillis(), MILLISECONDS);
        }
    }
}
