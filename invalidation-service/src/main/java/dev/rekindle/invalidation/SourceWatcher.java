package dev.rekindle.invalidation;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.Epoch;
import dev.rekindle.core.coherence.Matcher;
import dev.rekindle.core.coherence.ResultStore;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
import dev.rekindle.formats.RunOutputs;
import dev.rekindle.runtime.Redaction;
import dev.rekindle.runtime.Settings;
import dev.rekindle.runtime.SourceDefinition;
import dev.rekindle.sources.capture.Capture;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one source tracked, opening a new epoch whenever the last one ends. The process that holds the slot, or wins the
 * election, also runs the epoch's matcher; any other stands by.
 */
final class SourceWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SourceWatcher.class);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Settings settings;
    private final KafkaEvents events;
    private final ResultStore store;
    private final Feeds feeds;
    private final Ticker ticker;
    private final MeterRegistry metrics;
    private final Tags tags;
    private final Thread thread;
    private final List<Gauge> gauges;
    private final RunOutputs runs = new RunOutputs();
    private volatile SourceDefinition source;
    private volatile @Nullable EpochRun capture;
    private volatile @Nullable Running running;
    private volatile boolean closed;
    private volatile String lastLogged = "";

    private record Running(EpochRun capture, Epoch epoch, Matcher matcher, ProducerFeed producers) {}

    SourceWatcher(
            SourceDefinition source,
            Settings settings,
            KafkaEvents events,
            ResultStore store,
            Feeds feeds,
            Ticker ticker,
            MeterRegistry metrics) {
        this.source = source;
        this.settings = settings;
        this.events = events;
        this.store = store;
        this.feeds = feeds;
        this.ticker = ticker;
        this.metrics = metrics;
        this.tags = Tags.of("source", source.name());
        this.gauges = List.of(
                Gauge.builder("rekindle.tickets", this::tickets).tags(tags).register(metrics),
                Gauge.builder("rekindle.capturing", () -> running == null ? 0 : 1)
                        .tags(tags)
                        .register(metrics));
        this.thread = Threads.named("capture-" + source.name()).newThread(this::run);
    }

    void start() {
        thread.start();
    }

    synchronized void adjust(SourceDefinition next) {
        source = next;
        Optional.ofNullable(capture).ifPresent(open -> open.adjust(next));
        Optional.ofNullable(running).ifPresent(now -> now.producers().followUnlessGating());
    }

    void purge(List<String> tables) {
        Optional.ofNullable(running).ifPresent(now -> now.matcher().purge(tables));
    }

    /** Closing the matcher first keeps a later checkpoint from becoming a heartbeat. */
    void lostChanges() {
        Running now = running;
        if (now != null) {
            now.matcher().close();
            now.capture().end(new RekindleException(ErrorCode.BROKER_UNAVAILABLE, "Kafka lost some changes."));
        }
    }

    /** A matcher that fails may have missed a change, so its epoch ends with it. */
    void accept(Event event) {
        if (event instanceof Event.RunReported report) {
            runs.note(report).ifPresent(this::accept);
            return;
        }
        Optional.ofNullable(capture).ifPresent(run -> pass(event, run));
        Running now = running;
        // A ticket from under another definition could have capture send what is now never stored.
        if (now == null
                || (event instanceof Event.TicketOpened opened
                        && !opened.ticket()
                                .progress()
                                .epoch()
                                .server()
                                .equals(now.epoch().server()))) {
            return;
        }
        try {
            if (!now.matcher().accept(event)) {
                now.capture().end(new RekindleException(ErrorCode.BROKER_UNAVAILABLE, "Kafka lost some changes."));
            }
        } catch (RuntimeException | Error e) {
            now.matcher().close();
            now.capture().end(e);
        }
    }

    private static void pass(Event event, EpochRun run) {
        try {
            run.heard(event);
        } catch (RuntimeException | Error e) {
            run.end(e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        gauges.forEach(metrics::remove);
        Optional.ofNullable(capture).ifPresent(EpochRun::close);
        thread.interrupt();
    }

    private int tickets() {
        Running now = running;
        return now == null ? 0 : now.matcher().size();
    }

    private void run() {
        try {
            events.ready().get();
            while (!closed) {
                RekindleException reason = runEpoch();
                if (!closed) {
                    explain(reason);
                    MILLISECONDS.sleep(RETRY.toMillis());
                    awaitBroker(reason);
                }
            }
        } catch (InterruptedException | ExecutionException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    /** A process that cannot reach Kafka leaves the slot to one that can. */
    private void awaitBroker(RekindleException reason) throws InterruptedException, ExecutionException {
        Event notice = new Event.StreamProblem(source.name(), reason.getMessage());
        while (reason.code() == ErrorCode.BROKER_UNAVAILABLE
                && events.send(notice)
                        .handle((sent, failure) -> failure != null)
                        .get()) {
            MILLISECONDS.sleep(RETRY.toMillis() / 5);
        }
    }

    private RekindleException runEpoch() {
        try (EpochRun next = nextCapture()) {
            return next.run(new Capture.Host() {
                @Override
                public void waiting(String explanation) {
                    report(explanation);
                }

                @Override
                public Matcher opened(Epoch epoch) {
                    return open(next, epoch);
                }
            });
        } finally {
            Running ended = running;
            running = null;
            Optional.ofNullable(ended).ifPresent(last -> {
                last.matcher().close();
                last.producers().close();
            });
        }
    }

    private synchronized EpochRun nextCapture() {
        EpochRun next = source.tracking().isStream()
                ? new StreamedRun(source, "rekindle_" + settings.deployment().id(source.name()), this::sendCaptured)
                : new ElectedRun(
                        source,
                        this::sendCaptured,
                        host -> feeds.open(host, requireNonNull(running).producers()),
                        ticker);
        capture = next;
        if (closed) {
            next.close();
        }
        return next;
    }

    private synchronized CompletableFuture<Void> sendCaptured(Event event) {
        return closed ? completedFuture(null) : events.send(event);
    }

    private Matcher open(EpochRun opened, Epoch epoch) {
        Matcher matcher = new Matcher(
                source.name(), epoch, settings.matcherLimits(), ticker, this::publish, store, opened::requestHeartbeat);
        ProducerFeed producers = feeds.producers(() -> source, matcher, this::accept);
        running = new Running(opened, epoch, matcher, producers);
        producers.followUnlessGating();
        metrics.counter("rekindle.epochs", tags).increment();
        if (epoch.isStreamed()) {
            LOG.info("Streaming source {} in epoch {}.", source.name(), epoch.openedAt());
        } else {
            LOG.info(
                    "Tracking source {} by {} in epoch {}.",
                    source.name(),
                    Labels.of(source.tracking().kind()),
                    epoch.openedAt());
        }
        lastLogged = "";
        return matcher;
    }

    private CompletableFuture<Void> publish(Event ruling) {
        CompletableFuture<Void> sent = events.send(ruling);
        if (ruling instanceof Event.Heartbeat) {
            lastLogged = "";
        } else if (ruling instanceof Event.Verdicts verdicts) {
            verdicts.verdicts().stream()
                    .collect(Collectors.groupingBy(Verdict::status, Collectors.counting()))
                    .forEach((status, count) -> metrics.counter(
                                    "rekindle.verdicts", tags.and("status", Labels.of(status)))
                            .increment((double) count));
        }
        return sent;
    }

    private void explain(RekindleException reason) {
        if (reason.code() == ErrorCode.INTERNAL) {
            LOG.error("Capture of source {} failed.", source.name(), Redaction.withoutMessages(reason));
        }
        if (!requireNonNull(capture).isHeldElsewhere(reason)) {
            report(reason.getMessage());
        } else if (isNews("standing by")) {
            LOG.info("Standing by for source {}, which another process holds.", source.name());
        }
    }

    /** Sent each time, for nodes that have only just started. */
    private void report(String problem) {
        events.send(new Event.StreamProblem(source.name(), problem));
        if (isNews(problem)) {
            LOG.warn("Source {} is not cached: {}", source.name(), problem);
        }
    }

    private boolean isNews(String state) {
        boolean news = !state.equals(lastLogged);
        lastLogged = state;
        return news;
    }
}
