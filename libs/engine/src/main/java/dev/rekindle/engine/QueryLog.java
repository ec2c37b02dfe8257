package dev.rekindle.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.core.Threads;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Form;
import dev.rekindle.core.query.Query;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/** Counts one source's reads by key, and reports them off the request path. Past its limits it leaves reads out. */
final class QueryLog implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(200);
    /** Reports of many keys are spaced out further, so that writing and reading them takes little from the hits. */
    private static final Duration INTERVAL_PER_KEY = Duration.ofNanos(500_000);

    private static final int MAX_KEYS = 10_000;
    private static final int MAX_QUERY_CHARACTERS = 64 * 1024;
    private static final int CHARACTERS_PER_EVENT = 64 * 1024;

    private final String source;
    private final String edition;
    private final LongSupplier revision;
    private final EventSink events;
    private final ScheduledExecutorService timer = Threads.timer("query-log");
    private final Map<CacheKey, Tally> tallies = new ConcurrentHashMap<>();

    private long reportedAt = System.nanoTime();

    private record Tally(Query query, LongAdder hits, LongAdder misses, LongAccumulator revision) {}

    QueryLog(String source, String edition, LongSupplier revision, EventSink events) {
        this.source = source;
        this.edition = edition;
        this.revision = revision;
        this.events = events;
        timer.scheduleWithFixedDelay(this::report, INTERVAL.toMillis(), INTERVAL.toMillis(), MILLISECONDS);
    }

    void record(Query query, Served served) {
        boolean hit = served.outcome() == Served.Outcome.HIT || Shadow.wouldHaveHit(served);
        if ((served.outcome() == Served.Outcome.BYPASS && !hit) || query.form().kind() != Form.Kind.ROWS) {
            return;
        }
        Tally tally = tallies.get(served.key());
        if (tally == null) {
            if (tallies.size() >= MAX_KEYS || query.weight() > MAX_QUERY_CHARACTERS) {
                return;
            }
            tally = tallies.computeIfAbsent(
                    served.key(),
                    key -> new Tally(query, new LongAdder(), new LongAdder(), new LongAccumulator(Math::max, 0)));
        }
        tally.revision().accumulate(revision.getAsLong());
        (hit ? tally.hits() : tally.misses()).increment();
    }

    /** Nothing more is reported once this returns. */
    @Override
    public synchronized void close() {
        timer.shutdownNow();
    }

    boolean isClosed() {
        return timer.isShutdown();
    }

    private void report() {
        long now = System.nanoTime();
        if (now - reportedAt < INTERVAL_PER_KEY.toNanos() * tallies.size()) {
            return;
        }
        reportedAt = now;
        List<Event.Reads> batch = new ArrayList<>();
        int characters = 0;
        for (var entries = tallies.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<CacheKey, Tally> entry = entries.next();
            Tally tally = entry.getValue();
            Event.Reads reads = new Event.Reads(
                    entry.getKey(),
                    tally.query(),
                    tally.hits().sumThenReset(),
                    tally.misses().sumThenReset(),
                    tally.revision().get());
            if (reads.hits() + reads.misses() == 0) {
                entries.remove();
                continue;
            }
            batch.add(reads);
            characters += tally.query().weight();
            if (characters > CHARACTERS_PER_EVENT) {
                send(batch);
                characters = 0;
            }
        }
        send(batch);
    }

    private synchronized void send(List<Event.Reads> batch) {
        if (!batch.isEmpty() && !isClosed()) {
            events.send(new Event.QueriesRead(source, edition, List.copyOf(batch)));
        }
        batch.clear();
    }
}
