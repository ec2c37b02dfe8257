package dev.rekindle.loader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.catalog.history.History;
import dev.rekindle.catalog.jobs.Runs;
import dev.rekindle.catalog.jobs.Worker;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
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
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each source's {@link Warmer} the history, the query log and the matcher's verdicts. */
@Startup
@Singleton
class LoaderService {
    private static final Logger LOG = LoggerFactory.getLogger(LoaderService.class);
    private static final Duration RETRY = Duration.ofSeconds(2);

    /** For imports that another loader took up, and reads that this one did not hear. */
    private static final Duration RECALL_EVERY = Duration.ofHours(6);

    private final Map<String, Warmer> warmers = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer = Threads.timer("warming");
    private final ScheduledExecutorService recalls = Threads.timer("warming-history");
    private final ExecutorService blocking = Executors.newCachedThreadPool(Threads.named("warming-rights"));
    private final Warmer.Tools tools;
    private final Budgets budgets;
    private final Runs runs;
    private final Inbox inbox;
    private final TimedRefresh refresh;

    LoaderService(
            RekindleConfig config,
            QueryNode node,
            DefinedSources sources,
            Visitors visitors,
            History history,
            Budgets budgets,
            Database database,
            Inbox inbox,
            Worker worker,
            TimedRefresh refresh,
            MeterRegistry metrics) {
        this.tools =
                new Warmer.Tools(config.warming(), node.engine(), visitors, history, worker, metrics, timer, blocking);
        this.budgets = budgets;
        this.runs = new Runs(database);
        this.refresh = refresh;
        this.inbox = inbox;
        if (config.warming().enabled()) {
            sources.follow(new Following());
        }
    }

    @Blocking
    @Incoming("queries")
    void queries(ConsumerRecords<byte[], byte[]> records) {
        inbox.read(records, event -> {
            if (event instanceof Event.ResultWanted wanted) {
                refresh.wanted(wanted);
            } else if (event instanceof Event.QueriesRead log) {
                warmerOf(log.source())
                        .filter(warmer -> warmer.edition.equals(log.edition()))
                        .ifPresent(warmer -> warmer.read(log));
            }
        });
    }

    Optional<Warmer> warmerOf(String source) {
        return Optional.ofNullable(warmers.get(source));
    }

    @PreDestroy
    void close() {
        warmers.values().forEach(Warmer::stop);
        recalls.shutdownNow();
    }

    private void recall(Warmer warmer, boolean starting) {
        if (warmer.isStopped()) {
            return;
        }
        try {
            if (warmer.recall() && starting) {
                runs.request(History.WARMING_JOB, warmer.source, "start");
            }
            later(warmer, false, RECALL_EVERY);
        } catch (RuntimeException e) {
            LOG.debug("Warming must wait for the history: {}", Database.reason(e));
            later(warmer, starting, RETRY);
        }
    }

    /** It holds the warmer weakly meanwhile, so that a purge leaves none of its queries in memory. */
    private void later(Warmer warmer, boolean starting, Duration pause) {
        String source = warmer.source;
        WeakReference<Warmer> weak = new WeakReference<>(warmer);
        recalls.schedule(
                () -> warmerOf(source).filter(weak::refersTo).ifPresent(same -> recall(same, starting)),
                pause.toMillis(),
                MILLISECONDS);
    }

    /** Follows after the {@link QueryNode}, whose ledger for the source it observes. */
    private final class Following implements DefinedSources.Follower {
        @Override
        public void start(SourceDefinition source) {
            String name = source.name();
            begin(source);
            tools.engine().tracked(name).ledger().observe(new Ledger.Observer() {
                @Override
                public void ruled(Verdict verdict) {
                    warmerOf(name).ifPresent(warmer -> warmer.ruled(verdict));
                }

                @Override
                public void cleared() {
                    warmerOf(name).ifPresent(Warmer::cleared);
                }
            });
            warmerOf(name).ifPresent(warmer -> later(warmer, true, Duration.ZERO));
        }

        @Override
        public void adjust(SourceDefinition source) {
            budgets.of(source);
        }

        @Override
        public void purge(SourceDefinition source, List<String> tables) {
            begin(source);
            warmerOf(source.name()).ifPresent(warmer -> later(warmer, false, RECALL_EVERY));
        }

        @Override
        public void stop(String name) {
            Optional.ofNullable(warmers.remove(name)).ifPresent(Warmer::stop);
        }

        private void begin(SourceDefinition source) {
            stop(source.name());
            if (!source.off()) {
                warmers.put(source.name(), new Warmer(source, budgets.of(source), tools));
            }
        }
    }
}
