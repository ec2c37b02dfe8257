package dev.rekindle.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.Wakeup;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.query.Source;
import dev.rekindle.core.tracking.Tracking;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps noting where the source's log stands, or without a stream the epoch's clock, which lets the ledger date heartbeats. */
final class Sampler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sampler.class);

    private static final Duration RETRY = Duration.ofSeconds(1);

    private final TrackedSource source;
    private final Ticker ticker;
    private final EventSink events;
    private final Wakeup wakeup = new Wakeup();
    private final AtomicBoolean commitsAwaited = new AtomicBoolean();
    private final AtomicBoolean eventsAwaited = new AtomicBoolean();
    private final Thread thread;
    private volatile @Nullable String problem;
    private volatile @Nullable String server;
    private @Nullable String defaults;

    Sampler(TrackedSource source, Ticker ticker, EventSink events) {
        this.source = source;
        this.ticker = ticker;
        this.events = events;
        this.thread = Threads.named("sample-" + source.name()).newThread(this::run);
    }

    void start() {
        thread.start();
    }

    void sampleNow() {
        wakeup.request();
    }

    /** The server that the last sample was of. */
    @Nullable
    String server() {
        return server;
    }

    /** Why the last sample failed, if it did. */
    @Nullable
    String problem() {
        return problem;
    }

    /** Completes when every commit before the moment has had its effect here, or after the staleness bound. */
    CompletableFuture<Void> awaitCommits(long moment) {
        commitsAwaited.set(true);
        return await(() -> source.ledger().completeAt() >= moment);
    }

    /** Likewise for every event that the broker had by then. */
    CompletableFuture<Void> awaitEvents(long moment) {
        eventsAwaited.set(true);
        return await(() -> source.ledger().heardUpTo() >= moment);
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private CompletableFuture<Void> await(BooleanSupplier reached) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        completeWhen(reached, done);
        wakeup.request();
        return done.completeOnTimeout(null, source.stalenessBound().toNanos(), NANOSECONDS);
    }

    private void completeWhen(BooleanSupplier reached, CompletableFuture<Void> done) {
        CompletableFuture<Void> advance = source.ledger().nextAdvance();
        if (reached.getAsBoolean()) {
            done.complete(null);
        } else if (!done.isDone()) {
            advance.thenRun(() -> completeWhen(reached, done));
        }
    }

    private void run() {
        try {
            while (!Thread.interrupted()) {
                try {
                    Tracking tracking = source.ledger().tracking();
                    if (tracking.isStream()) {
                        sample();
                    } else {
                        sampleEpoch(tracking);
                    }
                    problem = null;
                    wakeup.await(Ledger.beatWithin(source.stalenessBound(), tracking));
                } catch (RuntimeException e) {
                    String why = RekindleException.of(e).getMessage();
                    if (problem == null && !thread.isInterrupted()) {
                        LOG.warn("Source {} is not cached while its position cannot be read: {}", source.name(), why);
                    }
                    problem = why;
                    NANOSECONDS.sleep(Math.min(
                            RETRY.toNanos(),
                            Ledger.beatWithin(source.stalenessBound()).toNanos()));
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private void sampleEpoch(Tracking tracking) {
        boolean forCommits = commitsAwaited.getAndSet(false);
        source.ledger()
                .askClock(eventsAwaited.getAndSet(false)
                        || forCommits
                        || !source.ledger().isTrackingAt(ticker.read()));
        if (tracking.isQuietAt(Instant.now())) {
            source.source().rest();
        }
    }

    private void sample() {
        boolean forCommits = commitsAwaited.getAndSet(false);
        boolean forEvents = eventsAwaited.getAndSet(false);
        long takenAt = ticker.read();
        Source.Position position = source.source().position();
        // Results made under other session defaults must be gone before the watermark moves past the change.
        while (defaults != null && !defaults.equals(position.defaults())) {
            events.send(Event.Announcement.everythingIn(source.name())).join();
            defaults = position.defaults();
            forEvents = true;
            takenAt = ticker.read();
            position = source.source().position();
        }
        defaults = position.defaults();
        server = position.server();
        source.ledger().sampled(takenAt, position);
        if (forEvents || (forCommits && source.ledger().completeAt() < takenAt)) {
            events.send(new Event.HeartbeatWanted(source.name()));
        }
    }
}
