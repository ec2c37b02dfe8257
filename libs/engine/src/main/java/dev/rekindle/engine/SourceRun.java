package dev.rekindle.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Progress;
import dev.rekindle.core.coherence.Ticket;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Cacheability.Bypass;
import dev.rekindle.core.query.Cacheability.Reason;
import dev.rekindle.core.query.Calculator;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Result;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import io.opentelemetry.context.Context;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a fill's query: opens its ticket, answers its audience, and stores the result. The ticket goes to the matcher
 * while the query runs, unless a cuboid stands in for that. The readers are answered before anything is stored, so a miss waits for the source alone.
 */
final class SourceRun {
    private static final Logger LOG = LoggerFactory.getLogger(SourceRun.class);

    /** An answer that will not be cached is streamed from this size on. */
    private static final int UNCACHED_BUFFER = 1024 * 1024;

    /** A quick query is answered before its ticket sets the broker and the matcher competing for the processor. */
    private static final Executor HEAD_START = CompletableFuture.delayedExecutor(2, MILLISECONDS, Runnable::run);

    private final SourceCache cache;
    private final CacheKey key;
    private final Query query;
    private final FillToken token;
    private final Fill fill;
    private final Audience audience;
    private final Cancellation cancellation;

    // Written on the source's thread, and read only after that has finished.
    private @Nullable CompletableFuture<Void> verdict;
    private CompletableFuture<Void> opened = completedFuture(null);
    private @Nullable HeldResult result;
    private boolean ranUnderItsFootprint;
    private long startedAt;
    private long took;
    private boolean uncacheable;
    private @Nullable Footprint reads;
    private @Nullable Derived derived;

    /** An answer from a cuboid, which holds every commit before {@code freshAt}. */
    private record Derived(List<Column> columns, Rows rows, long freshAt) {}

    SourceRun(
            SourceCache cache,
            CacheKey key,
            Query query,
            FillToken token,
            Fill fill,
            Audience audience,
            Cancellation cancellation) {
        this.cache = cache;
        this.key = key;
        this.query = query;
        this.token = token;
        this.fill = fill;
        this.audience = audience;
        this.cancellation = cancellation;
    }

    /** Completes with true when the result is stored, or false when it will not be. */
    CompletableFuture<Boolean> start(Source.Lane lane, Context trace) {
        Progress asked = cache.progressIfTracking();
        return cache.tracing
                .atSource(
                        trace,
                        query.source(),
                        () -> cache.tracked
                                .source()
                                .run(query, lane, cancellation, execution -> execute(execution, lane, asked)))
                .thenCompose(done -> verdict == null || result == null ? completedFuture(null) : verdict)
                .thenCompose(judged -> store())
                .whenComplete((stored, failure) -> {
                    if (verdict != null && !Boolean.TRUE.equals(stored)) {
                        opened.thenRun(() -> cache.release(token));
                    }
                });
    }

    /** Once it has ended, how many nanoseconds the query took, or zero if it did not run to its end. */
    long took() {
        return took;
    }

    /** Once it has ended, whether the query is such that another try would not be cached either. */
    boolean wasUncacheable() {
        return uncacheable;
    }

    private void execute(Source.Execution execution, Source.Lane lane, @Nullable Progress asked) {
        // Working out the footprint reads join keys, so the ticket must answer for every change from before that.
        // A replica may lack those that were matched while the query waited for it.
        Progress progress = execution.isOnReplica() ? asked : cache.progressIfTracking();
        Bypass switchedOff = fill.switchedOff();
        Bypass bypass = switchedOff != null ? switchedOff : openTicket(execution, progress, lane);
        if (bypass != null && bypass.reason() != Reason.NOT_TRACKING) {
            uncacheable = true;
            fill.stopSharing(bypass);
        }
        if (bypass != null && lane == Source.Lane.BACKGROUND) {
            return;
        }
        if (derived != null) {
            took = Math.max(1, cache.ticker.read() - startedAt);
            answer(execution, derived.columns(), derived.rows(), bypass);
            return;
        }
        startedAt = cache.ticker.read();
        List<Column> columns = execution.start();
        boolean wanted = bypass == null || bypass.reason() == Reason.SHADOW;
        int limit = wanted ? cache.maxResultSize : Math.min(cache.maxResultSize, UNCACHED_BUFFER);
        Deque<Rows> parts = new ArrayDeque<>();
        long size = 0;
        for (Rows rows = execution.next(); rows != null; rows = execution.next()) {
            parts.add(rows);
            size += rows.size();
            if (size > limit) {
                String why = "It is larger than max-result-size, which is %d bytes.".formatted(limit);
                stream(execution, columns, parts, bypass == null ? new Bypass(Reason.TOO_LARGE, why) : bypass);
                return;
            }
        }
        took = Math.max(1, cache.ticker.read() - startedAt);
        answer(execution, columns, Rows.concat(List.copyOf(parts)), bypass);
        Calculator calculator = execution.calculator();
        if (reads != null && calculator != null && ranUnderItsFootprint) {
            learn(reads, calculator);
        }
    }

    /** The readers have their answer, and the result is no worse for a failure here. */
    private void learn(Footprint footprint, Calculator calculator) {
        try {
            cache.deriver.learn(query, footprint, calculator, took);
        } catch (RekindleException e) {
            LOG.debug(
                    "A query on {} counts toward no cuboid: {}",
                    query.source(),
                    e.code().label());
        }
    }

    private void answer(Source.Execution execution, List<Column> columns, Rows rows, @Nullable Bypass known) {
        Bypass bypass = known;
        if (bypass == null && derived == null && took < fill.admitAbove.toNanos()) {
            uncacheable = true;
            bypass = new Bypass(
                    Reason.NOT_ADMITTED,
                    "It took less than admitAbove, which is %d ms.".formatted(fill.admitAbove.toMillis()));
        }
        HeldResult whole = cache.results.hold(key, token, new Result(columns, rows, NANOSECONDS.toMicros(took)));
        fill.enter(Fill.Phase.STORING);
        for (Audience.Member member : audience.dismiss()) {
            if (derived == null || member.read().accepts(derived.freshAt())) {
                member.read().answer.complete(new Answer.Whole(served(member, bypass), whole));
            } else {
                member.read().lookAgainAfter(completedFuture(null));
            }
        }
        if (bypass == null) {
            cache.unshared.invalidate(key);
            result = whole;
            ranUnderItsFootprint = derived != null || execution.ranUnderItsFootprint();
        }
    }

    /** Returns why the result cannot be cached, if it cannot. */
    private @Nullable Bypass openTicket(Source.Execution execution, @Nullable Progress progress, Source.Lane lane) {
        Cacheability cacheability = execution.cacheability();
        Bypass bypass = cache.whyNotCached(cacheability, progress);
        if (bypass != null || progress == null || !(cacheability instanceof Cacheability.Cacheable cacheable)) {
            return bypass;
        }
        if (!fill.mayStore()) {
            return new Bypass(Reason.NOT_TRACKING, "Its source was purged or redefined while it waited.");
        }
        Footprint footprint = onEpochClock(cacheable.footprint(), execution, progress);
        reads = footprint;
        derived = derive(execution, footprint);
        // A cuboid holds what the matcher had ruled on, and perhaps nothing that the source can see beyond that.
        Snapshot snapshot = derived == null ? cacheable.snapshot() : Snapshot.SEES_NOTHING;
        fill.enter(Fill.Phase.AWAITING_VERDICT);
        verdict = cache.ledger
                .nextVerdict(token, cache.tracked.stalenessBound())
                .thenRun(() -> fill.enter(Fill.Phase.JUDGED));
        Ticket ticket = new Ticket(key, token, footprint, progress, snapshot);
        opened = CompletableFuture.runAsync(
                () -> {
                    if (fill.mayStore()) {
                        cache.events.send(new Event.TicketOpened(cache.tracked.name(), ticket));
                    }
                },
                lane == Source.Lane.READER ? HEAD_START : Runnable::run);
        return null;
    }

    private @Nullable Derived derive(Source.Execution execution, Footprint footprint) {
        startedAt = cache.ticker.read();
        long freshAt = cache.ledger.completeAt();
        Calculator calculator = execution.calculator();
        return calculator == null || !fill.accepts(freshAt)
                ? null
                : cache.deriver
                        .derive(query, footprint, calculator, cache.maxResultSize)
                        // It holds no lock, so the cuboid may have taken in rows that were written under other
                        // definitions.
                        .filter(rows -> execution.ranUnderItsFootprint())
                        .map(rows -> new Derived(calculator.columns(), rows, freshAt))
                        .orElse(null);
    }

    /** Without a stream no node reads the source's clock, so what is left until the expiry is counted from the last heartbeat. */
    private static Footprint onEpochClock(Footprint footprint, Source.Execution execution, Progress progress) {
        return progress.epoch().isStreamed() || footprint.expiresAt() == Footprint.NEVER_EXPIRES
                ? footprint
                : footprint.expiringAt(progress.heartbeat() + Math.max(0, footprint.expiresAt() - execution.clock()));
    }

    private void stream(Source.Execution execution, List<Column> columns, Deque<Rows> buffered, Bypass bypass) {
        uncacheable = true;
        fill.stopSharing(bypass);
        Audience.Member member = audience.first().orElse(null);
        if (member == null) {
            cancellation.cancel();
            return;
        }
        RowStream stream = new RowStream();
        cancellation.onCancel(stream::fail);
        cancellation.onCancel(member.read().cancellation::cancel);
        member.read().cancellation.onCancel(cancellation::cancel);
        member.read().answer.complete(new Answer.Streamed(served(member, bypass), columns, stream));
        stream.pump(() -> buffered.isEmpty() ? execution.next() : buffered.remove());
    }

    private Served served(Audience.Member member, @Nullable Bypass bypass) {
        member.read().sourceNanos = member.started() ? cache.ticker.read() - startedAt : 0;
        Served.Outcome own = derived == null ? Served.Outcome.MISS : Served.Outcome.DERIVED;
        Served.Outcome outcome =
                bypass != null ? Served.Outcome.BYPASS : member.started() ? own : Served.Outcome.SHARED;
        return member.read().served(outcome, derived == null ? member.freshAt() : derived.freshAt(), bypass);
    }

    /** Returns whether the result is now the key's latest. An outdated one is kept too, unless a valid one is there. */
    private CompletableFuture<Boolean> store() {
        HeldResult whole = result;
        if (whole == null) {
            return completedFuture(false);
        }
        return cache.store.latest(key).thenCompose(latest -> {
            if (!fill.mayStore()) {
                return completedFuture(false);
            }
            boolean best = cache.ledger.isValid(token)
                    || (cache.ledger.stands(token)
                            && latest.filter(cache.ledger::isValid).isEmpty());
            boolean overtaken = latest.filter(
                            other -> cache.ledger.isValid(other) && cache.ledger.beganLater(other, token))
                    .isPresent();
            if (!ranUnderItsFootprint || !best || overtaken) {
                return cache.store
                        .wantedElsewhere(token)
                        .thenCompose(
                                wanted -> wanted ? cache.store.handOver(token, whole.result()) : completedFuture(null))
                        .thenApply(handedOver -> false);
            }
            cache.results.keep(key, whole);
            return cache.store.publish(key, token, whole.result()).thenApply(replaced -> {
                replaced.filter(other -> !other.equals(token)).ifPresent(cache::release);
                return true;
            });
        });
    }
}
