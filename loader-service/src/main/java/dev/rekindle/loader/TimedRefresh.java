package dev.rekindle.loader;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.access.Withdrawals;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.jobs.Worker;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.tracking.Timing;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.DefinedSources;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.runtime.Redaction;
import dev.rekindle.runtime.RekindleConfig;
import dev.rekindle.runtime.SourceDefinition;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Refresher} for each source that is not streamed, whether or not warming is on. */
@Singleton
class TimedRefresh {
    private static final Logger LOG = LoggerFactory.getLogger(TimedRefresh.class);
    private static final Duration TICK = Duration.ofMillis(50);

    private final Map<String, Refreshing> refreshings = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer = Threads.timer("refresh");
    private final Withdrawals withdrawals = new Withdrawals();
    private final Duration inspectEvery;
    private final QueryEngine engine;
    private final Definitions definitions;
    private final EventSink events;
    private final Worker worker;
    private final Budgets budgets;
    private final Ticker ticker;
    private final MeterRegistry metrics;

    TimedRefresh(
            RekindleConfig config,
            QueryNode node,
            DefinedSources sources,
            Definitions definitions,
            KafkaEvents events,
            Worker worker,
            Budgets budgets,
            Ticker ticker,
            MeterRegistry metrics) {
        this.inspectEvery = config.refresh().inspectEvery();
        if (inspectEvery.compareTo(TICK) < 0) {
            throw new ConfigurationException("rekindle.refresh.inspect-every must be at least 50ms.");
        }
        this.engine = node.engine();
        this.definitions = definitions;
        this.events = events;
        this.worker = worker;
        this.budgets = budgets;
        this.ticker = ticker;
        this.metrics = metrics;
        definitions.watch(withdrawals);
        sources.follow(new Following());
    }

    void wanted(Event.ResultWanted wanted) {
        Refreshing refreshing = refreshings.get(wanted.source());
        if (refreshing != null && refreshing.source.edition().equals(wanted.edition())) {
            refreshing.refresher.wanted(wanted);
        }
    }

    @PreDestroy
    void close() {
        timer.shutdownNow();
    }

    private ScheduledFuture<?> every(Duration period, Runnable step) {
        Runnable guarded = () -> {
            try {
                step.run();
            } catch (RuntimeException e) {
                LOG.error("Timed refresh failed.", Redaction.withoutMessages(e));
            }
        };
        return timer.scheduleWithFixedDelay(guarded, period.toNanos(), period.toNanos(), NANOSECONDS);
    }

    /** One edition of one source. */
    private final class Refreshing implements Refresher.Host {
        final Refresher refresher = new Refresher(this, ticker);
        volatile SourceDefinition source;

        private final List<ScheduledFuture<?>> tasks;
        private final Gauge planned;
        private final Budgets.Account account;

        Refreshing(SourceDefinition source) {
            this.source = source;
            this.account = budgets.of(source);
            this.tasks = List.of(every(TICK, refresher::startDue), every(inspectEvery, refresher::inspect));
            this.planned = Gauge.builder("rekindle.refreshes.planned", refresher::planned)
                    .tag("source", source.name())
                    .register(metrics);
        }

        void stop() {
            tasks.forEach(task -> task.cancel(false));
            metrics.remove(planned);
        }

        @Override
        public CompletableFuture<Long> refresh(Query query, long unlessBegunAfter) {
            long start = ticker.read();
            long allowedAt = definitions.current().revision();
            return account.inPlace(new Cancellation(), () -> charged(query, unlessBegunAfter, allowedAt))
                    .whenComplete((beganAt, failure) -> {
                        String outcome = failure != null ? "failed" : beganAt >= start ? "filled" : "not-needed";
                        metrics.counter("rekindle.refreshes", "source", query.source(), "outcome", outcome)
                                .increment();
                        timer.execute(this::startMore);
                    });
        }

        /** It may have waited for its place since it was found to be due, and must not outlast a purge or a right. */
        private CompletableFuture<Long> charged(Query query, long unlessBegunAfter, long allowedAt) {
            if (!equals(refreshings.get(source.name())) || !stillAllows(allowedAt)) {
                return completedFuture(ElapsedTime.NEVER);
            }
            long start = ticker.read();
            return engine.refresh(query, unlessBegunAfter)
                    .whenComplete((beganAt, failure) -> account.budget().charge((ticker.read() - start) / 1e6));
        }

        private void startMore() {
            if (equals(refreshings.get(source.name()))) {
                refresher.startDue();
            }
        }

        @Override
        public boolean stillAllows(long revision) {
            return withdrawals.spare(revision);
        }

        @Override
        public boolean isFirstFor(CacheKey key) {
            return worker.isFirstFor(key.digest());
        }

        @Override
        public int budget() {
            return engine.mayWorkOn(source.name()) ? account.refreshesAllowed() : 0;
        }

        @Override
        public Duration idleAfter() {
            return source.tracking().schedule(Timing.NONE, false).idleAfter();
        }

        @Override
        public void release(FillToken token) {
            retire(token);
            metrics.counter("rekindle.idle.drops", "source", source.name()).increment();
        }

        @Override
        public void retire(FillToken token) {
            events.send(new Event.TicketReleased(source.name(), token));
        }

        @Override
        public void revoke(CacheKey key) {
            events.send(new Event.Announcement(source.name(), List.of(), key));
        }
    }

    /** Follows after the {@link QueryNode}, whose ledger for the source it observes. */
    private final class Following implements DefinedSources.Follower {
        @Override
        public void start(SourceDefinition source) {
            String name = source.name();
            stop(name);
            if (source.tracking().seesEveryCommit() || source.off()) {
                return;
            }
            refreshings.put(name, new Refreshing(source));
            // The ledger calls under its lock, which a refresh that is starting may be waiting for.
            engine.tracked(name).ledger().observe(new Ledger.Observer() {
                @Override
                public void ruled(Verdict verdict) {
                    timer.execute(() -> with(name, refreshing -> refreshing.refresher.ruled(verdict)));
                }

                @Override
                public void cleared() {
                    timer.execute(() -> with(name, refreshing -> refreshing.refresher.cleared()));
                }
            });
        }

        @Override
        public void adjust(SourceDefinition source) {
            budgets.of(source);
            with(source.name(), refreshing -> refreshing.source = source);
        }

        /** The queries are forgotten, and a roll call says again which tickets are left to go idle. */
        @Override
        public void purge(SourceDefinition source, List<String> tables) {
            with(source.name(), ended -> {
                ended.stop();
                refreshings.put(source.name(), new Refreshing(source));
                events.send(new Event.RollCallWanted(source.name()));
            });
        }

        @Override
        public void stop(String name) {
            Optional.ofNullable(refreshings.remove(name)).ifPresent(Refreshing::stop);
        }

        private void with(String name, Consumer<Refreshing> step) {
            Optional.ofNullable(refreshings.get(name)).ifPresent(step);
        }
    }
}
