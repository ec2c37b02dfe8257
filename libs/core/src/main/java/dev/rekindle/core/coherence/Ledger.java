package dev.rekindle.core.coherence;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Source;
import dev.rekindle.core.tracking.Tracking;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One node's knowledge of which of a source's results may be served, built from the matcher's rulings alone.
 *
 * <p>Rulings arrive in order and numbered. A result stands only if this node heard its admission and every ruling
 * since; after a gap or in a new epoch nothing stands. Verdicts precede the heartbeat that covers them, so a reader who
 * looks at the watermark first and the ticket second never pairs a new watermark with an old standing. Reads take no
 * lock.
 */
public final class Ledger {
    private static final long FRESH = Long.MAX_VALUE;

    private final String source;
    private final Ticker ticker;
    private final EventSink events;
    private final Watermark watermark = new Watermark();
    private final Map<FillToken, Standing> standings = new ConcurrentHashMap<>();
    private final Map<FillToken, CompletableFuture<Void>> awaitedVerdicts = new ConcurrentHashMap<>();
    private final List<Observer> observers = new CopyOnWriteArrayList<>();
    private final String identity;
    private final String asker = UUID.randomUUID().toString();
    private volatile long bound;
    private volatile Tracking tracking;
    private volatile Ages ages = new Ages();
    private volatile CompletableFuture<Void> nextAdvance = new CompletableFuture<>();
    private volatile SourceClock sourceClock = SourceClock.UNREAD;
    private volatile @Nullable Progress progress;
    private volatile @Nullable String problem;
    private long lastHeardAt = ElapsedTime.NEVER;

    /**
     * What the matcher has said of a ticket.
     *
     * @param freshUntil on this node's clock, or {@link #FRESH}
     * @param expiresAt on the source's clock
     */
    private record Standing(long freshUntil, long expiresAt) {}

    /** Called on the thread that applies rulings, so it must be quick. */
    public interface Observer {
        void ruled(Verdict verdict);

        default void heard(Event.Deltas deltas) {}

        /** Nothing stands any more. */
        void cleared();
    }

    public Ledger(String source, Duration bound, Ticker ticker, EventSink events) {
        this(source, "", bound, Tracking.STREAM, ticker, events);
    }

    /** Without a stream, it trusts only an epoch that has the same identity and kind of tracking. */
    public Ledger(String source, String identity, Duration bound, Tracking tracking, Ticker ticker, EventSink events) {
        this.identity = identity;
        this.tracking = tracking;
        this.source = source;
        this.bound = bound.toNanos();
        this.ticker = ticker;
        this.events = events;
    }

    /** How often heartbeats and samples must come for a bound to be kept. */
    public static Duration beatWithin(Duration bound) {
        return bound.dividedBy(8);
    }

    /** Without a stream they cost the source nothing, and a result's age is overstated by up to one of them. */
    public static Duration beatWithin(Duration bound, Tracking tracking) {
        return tracking.isStream() ? beatWithin(bound) : Comparators.min(beatWithin(bound), Election.BEAT);
    }

    public Tracking tracking() {
        return tracking;
    }

    /** It must be of the same kind. */
    public void setTracking(Tracking next) {
        tracking = next;
    }

    public Duration bound() {
        return Duration.ofNanos(bound);
    }

    public void setBound(Duration next) {
        bound = next.toNanos();
    }

    public void observe(Observer observer) {
        observers.add(observer);
    }

    /** Whether the stream is inside the staleness bound at this moment. If not, nothing may be served. */
    public boolean isTrackingAt(long now) {
        return now - watermark.moment() <= bound;
    }

    /** Every event sent to the matcher before this moment has had its effect here. */
    public long heardUpTo() {
        return watermark.moment();
    }

    /** Every commit before this moment has had its effect here. */
    public long completeAt() {
        return watermark.completeAt();
    }

    /**
     * The moment before which the fill's result holds every commit, or {@link ElapsedTime#NEVER} if it may not be
     * served to anyone.
     */
    public long freshAt(FillToken token) {
        long completeAt = watermark.completeAt();
        if (!tracking.seesEveryCommit()) {
            Dating dating = dating(token);
            completeAt = dating == null ? ElapsedTime.NEVER : Math.min(completeAt, dating.freshAt());
        }
        Standing standing = standings.get(token);
        return standing == null
                ? ElapsedTime.NEVER
                : Math.min(
                        completeAt,
                        Math.min(standing.freshUntil(), sourceClock.earliestMomentOf(standing.expiresAt())));
    }

    /** On a source that is not streamed, the result's age. Null if it may not be served. */
    public @Nullable Dating dating(FillToken token) {
        return ages.of(token);
    }

    /** Whether one fill is known to have begun after another. On a streamed source none is. */
    public boolean beganLater(FillToken one, FillToken other) {
        return ages.beganLater(one, other);
    }

    /** Why changes to some of these tables are not being seen, though the source's others are. */
    public Optional<String> problemWith(Footprint footprint) {
        return tracking.isStream() ? Optional.empty() : ages.testimony().problemWith(footprint.tables());
    }

    /** All such reasons. */
    public List<String> tableProblems() {
        return ages.testimony().problems();
    }

    /** Whether the ticket is admitted, has not expired, and no change is known to affect it. */
    public boolean isValid(FillToken token) {
        Standing standing = standings.get(token);
        return standing != null
                && standing.freshUntil() == FRESH
                && (standing.expiresAt() == Footprint.NEVER_EXPIRES
                        || ticker.read() < sourceClock.earliestMomentOf(standing.expiresAt()));
    }

    /** Whether the ticket is valid or merely outdated. */
    public boolean stands(FillToken token) {
        return standings.containsKey(token);
    }

    /** Null until the first ruling. */
    public @Nullable Progress progress() {
        return progress;
    }

    /** The moment before which a fill, begun at this progress on any node, holds every commit. */
    public synchronized long momentOf(Progress earlier) {
        return progress != null && progress.epoch().equals(earlier.epoch())
                ? watermark.momentOf(earlier.heartbeat())
                : ElapsedTime.NEVER;
    }

    /** Why the source is not streamed, if invalidation-service has said so since its last ruling. */
    public @Nullable String problem() {
        return problem;
    }

    /** Completes after the next heartbeat or sample. */
    public CompletableFuture<Void> nextAdvance() {
        return nextAdvance;
    }

    /** Completes at the ticket's next verdict, or when patience runs out. */
    public CompletableFuture<Void> nextVerdict(FillToken token, Duration patience) {
        return awaitedVerdicts
                .computeIfAbsent(token, unused -> new CompletableFuture<>())
                .completeOnTimeout(null, patience.toNanos(), NANOSECONDS)
                .whenComplete((done, failure) -> awaitedVerdicts.remove(token));
    }

    /** Records the source's position as it was at some time after {@code takenAt}. */
    public void sampled(long takenAt, Source.Position position) {
        CompletableFuture<Void> advanced;
        synchronized (this) {
            sourceClock = new SourceClock(takenAt, position.clock());
            watermark.sampled(takenAt, position);
            advanced = takeNextAdvance();
        }
        advanced.complete(null);
    }

    /** Takes a sample without touching the source, by asking for the epoch's clock. */
    public void askClock(boolean urgent) {
        events.send(new Event.ClockAsked(source, asker, ticker.read(), urgent));
    }

    /** For the thread that applies rulings. */
    public void apply(Event.ClockTold told) {
        Progress now = progress;
        Epoch epoch = told.epoch();
        if (told.asker().equals(asker)
                && now != null
                && now.epoch().equals(epoch)
                && epoch.server().startsWith(Epoch.unstreamed(tracking.kind(), identity))) {
            ages.sampled(new SourceClock(told.askedAt(), told.clock()));
            sampled(told.askedAt(), new Source.Position(epoch.server(), told.clock(), "", told.clock()));
        }
    }

    public void apply(Event.StreamProblem notice) {
        problem = notice.explanation();
    }

    public void apply(Event.Ruling ruling) {
        List<CompletableFuture<Void>> awaited = new ArrayList<>();
        synchronized (this) {
            if (!follow(ruling)) {
                return;
            }
            if (ruling instanceof Event.Verdicts verdicts) {
                for (Verdict verdict : verdicts.verdicts()) {
                    enter(verdict);
                    Optional.ofNullable(awaitedVerdicts.get(verdict.token())).ifPresent(awaited::add);
                }
            } else if (ruling instanceof Event.Deltas deltas) {
                observers.forEach(observer -> observer.heard(deltas));
            } else if (ruling instanceof Event.Heartbeat heartbeat) {
                ages.heard(heartbeat);
                watermark.heard(heartbeat);
                awaited.add(takeNextAdvance());
            }
            progress = new Progress(ruling.epoch(), ruling.sequence(), watermark.lastHeartbeat());
            problem = null;
        }
        awaited.forEach(future -> future.complete(null));
    }

    /** Returns false for a repeat or a deposed capture's ruling, and starts afresh after anything missed. */
    private boolean follow(Event.Ruling ruling) {
        Progress before = progress;
        long now = ticker.read();
        boolean sameEpoch = before != null && before.epoch().equals(ruling.epoch());
        if (before != null) {
            // Epochs are dated by the source's clock, which can be set back. So silence deposes an epoch too.
            boolean superseded = sameEpoch
                    ? ruling.sequence() <= before.sequence()
                    : ruling.epoch().openedAt() < before.epoch().openedAt() && now - lastHeardAt <= bound;
            if (superseded) {
                return false;
            }
        }
        lastHeardAt = now;
        if (before == null || !sameEpoch || ruling.sequence() != before.sequence() + 1) {
            watermark.reset();
            standings.clear();
            ages = new Ages();
            observers.forEach(Observer::cleared);
            if (ruling.sequence() > 0) {
                events.send(new Event.RollCallWanted(source));
            }
        }
        return true;
    }

    private void enter(Verdict verdict) {
        ages.enter(verdict);
        switch (verdict.status()) {
            case ADMITTED -> standings.put(verdict.token(), new Standing(FRESH, verdict.expiresAt()));
            case OUTDATED ->
                standings.put(
                        verdict.token(), new Standing(watermark.momentOf(verdict.freshAt()), verdict.expiresAt()));
            case REVOKED, RELEASED -> standings.remove(verdict.token());
        }
        observers.forEach(observer -> observer.ruled(verdict));
    }

    private CompletableFuture<Void> takeNextAdvance() {
        CompletableFuture<Void> advanced = nextAdvance;
        nextAdvance = new CompletableFuture<>();
        return advanced;
    }
}
