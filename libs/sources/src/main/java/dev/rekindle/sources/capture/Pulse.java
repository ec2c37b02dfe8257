package dev.rekindle.sources.capture;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.rekindle.core.Wakeup;
import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.coherence.Matcher;
import dev.rekindle.sources.analysis.Fingerprints;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes a heartbeat into the source's log, waits for it to come out of the stream, checks the catalog, and
 * then sends a checkpoint. The heartbeat commits locally, which also flushes any asynchronous commits before it.
 */
final class Pulse {
    private static final Duration MIN_REST = Duration.ofMillis(3);
    private static final Command STATE = Command.of(
            "select pg_catalog.pg_current_snapshot(), pg_catalog.current_setting('synchronous_standby_names')");

    private final Session session;
    private final Announcer announcer;
    private final Outbox outbox;
    private final Matcher matcher;
    private final @Nullable PublicationWatch publication;
    private @Nullable Snapshot lastChecked;

    Pulse(
            Session session,
            Announcer announcer,
            Outbox outbox,
            Matcher matcher,
            @Nullable PublicationWatch publication) {
        this.session = session;
        this.announcer = announcer;
        this.outbox = outbox;
        this.matcher = matcher;
        this.publication = publication;
    }

    /** However often heartbeats are wanted, they are spaced out, and catalog checks get a third of the time at most. */
    void run(Wakeup wanted, Supplier<Duration> intervals) throws InterruptedException, ExecutionException {
        while (!Thread.interrupted()) {
            Duration checking = beat();
            Duration interval = intervals.get();
            Duration rest = Comparators.min(checking.multipliedBy(2).plus(MIN_REST), interval.multipliedBy(2));
            NANOSECONDS.sleep(rest.toNanos());
            wanted.await(interval.minus(rest));
        }
    }

    /** Returns the time spent on the catalog. */
    private Duration beat() throws InterruptedException, ExecutionException {
        // Any role can write a message, but none can guess this one.
        String content = UUID.randomUUID().toString();
        CompletableFuture<Announcer.Passage> passing = announcer.expect(content);
        long id = Heartbeats.commit(session, content);
        // The check must come after the commits are read: it catches a replica identity that was altered meanwhile.
        Announcer.Passage passage = passing.get();
        Row state = session.one(STATE);
        Preconditions.requireNotTakenForStandby(state.text(1));

        Snapshot now = state.snapshot(0);
        boolean onlyThisCommitted = now.horizon() == id + 1 && new Snapshot(id, now.running()).equals(lastChecked);
        lastChecked = now;
        Stopwatch checking = Stopwatch.createStarted();
        if (publication != null && !onlyThisCommitted) {
            publication.check(now, matcher);
        }
        matcher.checkCatalog(!onlyThisCommitted, objects -> Fingerprints.read(session, objects));
        checking.stop();

        outbox.checkpoint(passage.position(), passage.settled() && now.running().isEmpty());
        return checking.elapsed();
    }
}
