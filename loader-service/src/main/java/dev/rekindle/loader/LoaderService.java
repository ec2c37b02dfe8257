package dev.rekindle.loader;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.access.Withdrawals;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.jobs.Worker;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.Query;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.DefinedSources;
import dev.rekindle.runtime.Inbox;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.runtime.RekindleConfig;
import dev.rekindle.runtime.SourceDefinition;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import io.smallrye.common.annotation.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Gives each source's {@link Rewarmer} the query log and the matcher's verdicts. */
@Startup
@Singleton
class LoaderService {
    /** After a new epoch, warming waits for the watermark, since nothing can be cached before that. */
    private static final Duration TRACKING_POLL = Duration.ofMillis(200);

    private final Map<String, Warming> warmings = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer = Threads.timer("warming");
    private final Withdrawals withdrawals = new Withdrawals();
    private final RekindleConfig.Warming policy;
    private final QueryEngine engine;
    private final Inbox inbox;
    private final Worker worker;
    private final TimedRefresh refresh;
    private final MeterRegistry metrics;

    private record Warming(String edition, Rewarmer rewarmer) {}

    LoaderService(
            RekindleConfig config,
            QueryNode node,
            DefinedSources sources,
            Definitions definitions,
            Inbox inbox,
            Worker worker,
            TimedRefresh refresh,
            MeterRegistry metrics) {
        this.worker = worker;
        this.refresh = refresh;
        this.policy = config.warming();
        this.engine = node.engine();
        this.inbox = inbox;
        this.metrics = metrics;
        if (policy.enabled()) {
            definitions.watch(withdrawals);
            sources.follow(new Following());
        }
    }

    @Blocking
    @Incoming("queries")
    void queries(ConsumerRecords<byte[], byte[]> records) {
        inbox.read(records, event -> {
            if (event instanceof Event.ResultWanted wanted) {
                refresh.wanted(wanted);
            }
            Warming warming = warmings.get(event.source());
            if (warming != null
                    && event instanceof Event.QueriesRead log
                    && warming.edition().equals(log.edition())) {
                warming.rewarmer().read(log.inDemand());
            }
        });
    }

    @PreDestroy
    void close() {
        timer.shutdownNow();
    }

    private CompletableFuture<Boolean> warm(Query query, BooleanSupplier wanted) {
        CompletableFuture<Void> tracking = new CompletableFuture<>();
        awaitTracking(query.source(), wanted, tracking);
        return tracking.thenCompose(ready -> wanted.getAsBoolean() ? engine.warm(query) : completedFuture(false))
                .whenComplete((ran, failure) -> {
                    String outcome = failure != null ? "failed" : ran ? "filled" : "not-needed";
                    metrics.counter("rekindle.warmings", "source", query.source(), "outcome", outcome)
                            .increment();
                });
    }

    private void awaitTracking(String source, BooleanSupplier wanted, CompletableFuture<Void> tracking) {
        if (!wanted.getAsBoolean() || engine.isCaching(source)) {
            tracking.complete(null);
        } else {
            timer.schedule(() -> awaitTracking(source, wanted, tracking), TRACKING_POLL.toMillis(), MILLISECONDS);
        }
    }

    private void withRewarmer(String source, Consumer<Rewarmer> step) {
        Optional.ofNullable(warmings.get(source)).map(Warming::rewarmer).ifPresent(step);
    }

    /** Follows after the {@link QueryNode}, whose ledger for the source it observes. */
    private final class Following implements DefinedSources.Follower {
        @Override
        public void start(SourceDefinition source) {
            String name = source.name();
            beginDemand(source);
            engine.tracked(name).ledger().observe(new Ledger.Observer() {
                @Override
                public void ruled(Verdict verdict) {
                    if (verdict.status() == Verdict.Status.OUTDATED || verdict.status() == Verdict.Status.REVOKED) {
                        withRewarmer(name, rewarmer -> rewarmer.dropped(verdict.key()));
                    }
                }

                @Override
                public void cleared() {
                    withRewarmer(name, Rewarmer::droppedAll);
                }
            });
        }

        @Override
        public void adjust(SourceDefinition source) {
            withRewarmer(
                    source.name(),
                    rewarmer -> rewarmer.limit(source.settings().pool().background()));
        }

        @Override
        public void purge(SourceDefinition source, List<String> tables) {
            beginDemand(source);
        }

        @Override
        public void stop(String name) {
            warmings.remove(name);
        }

        /** The last rewarmer's pending work comes to nothing, and it is then left to the garbage collector. */
        private void beginDemand(SourceDefinition source) {
            AtomicReference<Warming> own = new AtomicReference<>();
            BooleanSupplier wanted = () -> Objects.equals(own.get(), warmings.get(source.name()));
            Rewarmer.Policy limits = new Rewarmer.Policy(
                    policy.minReads(), policy.window(), source.settings().pool().background());
            Rewarmer rewarmer = new Rewarmer(
                    (query, revision) -> warm(query, () -> wanted.getAsBoolean() && withdrawals.spare(revision)),
                    key -> worker.isFirstFor(key.digest()),
                    limits,
                    timer);
            Warming warming = new Warming(source.edition(), rewarmer);
            own.set(warming);
            warmings.put(source.name(), warming);
        }
    }
}
