package dev.rekindle.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.rekindle.core.Labels;
import dev.rekindle.core.Threads;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.query.Asker;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Form;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import dev.rekindle.core.query.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Counts one source's reads by key, and reports them off the request path. A read is counted without its query if that is
 * past the log's limits, or may hold what is never stored.
 */
final class QueryLog implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(200);
    /** Reports of many keys are spaced out further, so that writing and reading them takes little from the hits. */
    private static final Duration INTERVAL_PER_KEY = Duration.ofNanos(500_000);

    private static final int MAX_KEYS = 10_000;
    private static final int MAX_QUERY_CHARACTERS = 64 * 1024;
    private static final int CHARACTERS_PER_EVENT = 64 * 1024;

    private final String name = UUID.randomUUID().toString();
    private final TrackedSource source;
    private final String edition;
    private final EventSink events;
    private final ScheduledExecutorService timer = Threads.timer("query-log");
    private final Map<CacheKey, Tally> tallies = new ConcurrentHashMap<>();
    private final LongAdder unlistedHits = new LongAdder();
    private final AtomicReference<Usage> unlisted = new AtomicReference<>(Usage.NONE);

    /** A read may still be about to count in one of these, so each is drained once more. */
    private List<Tally> retired = List.of();

    private long reportedAt = System.nanoTime();
    private long sequence;

    QueryLog(TrackedSource source, String edition, EventSink events) {
        this.source = source;
        this.edition = edition;
        this.events = events;
        timer.scheduleWithFixedDelay(this::report, INTERVAL.toMillis(), INTERVAL.toMillis(), MILLISECONDS);
    }

    /** {@code sourceNanos} is zero unless the query was run for this read. */
    void record(Request request, Keys.Keyed keyed, Answer answer, long sourceNanos) {
        Asker asker = request.asker();
        if (asker == null || request.query().form().kind() != Form.Kind.ROWS) {
            return;
        }
        Served served = answer.served();
        Tally tally = mayBeListed(request.query(), served) ? tallyOf(keyed, request.query()) : null;
        if (served.outcome() == Served.Outcome.HIT) {
            if (tally == null) {
                unlistedHits.increment();
            } else {
                tally.hit(request, asker);
            }
        } else if (tally == null) {
            unlisted.accumulateAndGet(usageOf(served, sourceNanos), Usage::plus);
        } else {
            long bytes = answer instanceof Answer.Whole whole
                    ? whole.result().result().rows().size()
                    : 0;
            tally.add(request, asker, usageOf(served, sourceNanos), bytes, served.bypass());
        }
    }

    /** Nothing more is reported once this returns. */
    @Override
    public synchronized void close() {
        timer.shutdownNow();
    }

    boolean isClosed() {
        return timer.isShutdown();
    }

    private boolean mayBeListed(Query query, Served served) {
        return !query.form().involvesSnapshot()
                && (served.bypass() == null || Shadow.wouldHaveHit(served) || source.mayRemember(served.bypass()));
    }

    private @Nullable Tally tallyOf(Keys.Keyed keyed, Query asked) {
        Tally tally = tallies.get(keyed.key());
        if (tally != null
                || tallies.size() >= MAX_KEYS
                || Math.max(keyed.query().weight(), asked.weight()) > MAX_QUERY_CHARACTERS) {
            return tally;
        }
        return tallies.computeIfAbsent(keyed.key(), key -> new Tally(keyed, asked));
    }

    private static Usage usageOf(Served served, long sourceNanos) {
        Served.Outcome outcome = served.outcome();
        Cacheability.Bypass bypass = served.bypass();
        return new Usage(
                0,
                outcome == Served.Outcome.STALE ? 1 : 0,
                outcome == Served.Outcome.MISS || outcome == Served.Outcome.DERIVED ? 1 : 0,
                outcome == Served.Outcome.SHARED ? 1 : 0,
                bypass == null ? Map.of() : Map.of(Labels.of(bypass.reason()), 1L),
                sourceNanos > 0 ? 1 : 0,
                NANOSECONDS.toMicros(sourceNanos));
    }

    private void report() {
        long now = System.nanoTime();
        if (now - reportedAt < INTERVAL_PER_KEY.toNanos() * tallies.size()) {
            return;
        }
        reportedAt = now;
        List<Event.Reads> all = new ArrayList<>();
        retired.stream().map(Tally::drain).filter(Objects::nonNull).forEach(all::add);
        retired = new ArrayList<>();
        for (var live = tallies.values().iterator(); live.hasNext(); ) {
            Tally tally = live.next();
            Event.Reads reads = tally.drain();
            if (reads != null) {
                all.add(reads);
            }
            if (reads == null || tally.wasCrowded()) {
                live.remove();
                retired.add(tally);
            }
        }
        List<Event.Reads> batch = new ArrayList<>();
        int characters = 0;
        for (Event.Reads reads : all) {
            batch.add(reads);
            characters += reads.weight();
            if (characters > CHARACTERS_PER_EVENT) {
                send(batch, Usage.NONE);
                characters = 0;
            }
        }
        send(batch, Usage.ofHits(unlistedHits.sumThenReset()).plus(unlisted.getAndSet(Usage.NONE)));
    }

    private synchronized void send(List<Event.Reads> batch, Usage others) {
        if ((!batch.isEmpty() || others.reads() > 0) && !isClosed()) {
            Event.Report report = new Event.Report(name, ++sequence, others);
            events.send(new Event.QueriesRead(source.name(), edition, List.copyOf(batch), report));
        }
        batch.clear();
    }
}
