package dev.rekindle.invalidation;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.Wakeup;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.coherence.Election;
import dev.rekindle.core.coherence.Epoch;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Matcher;
import dev.rekindle.core.coherence.Witness;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.runtime.SourceDefinition;
import dev.rekindle.sources.capture.Capture;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An epoch of a source that is not streamed, which belongs to whoever wins its {@link Election}. It never touches the source.
 *
 * <p>This process's clock stands in for the source's log. A node notes its own time and asks for that clock on the changes
 * topic, so the answer follows every announcement that the broker had by then. A heartbeat's position is read before the
 * {@link Feed} is asked to catch up, so one beyond the answer covers all that the feed could know at the noted time.
 */
final class ElectedRun implements EpochRun {
    private static final Duration MIN_PATIENCE = Duration.ofSeconds(6);
    private static final Duration MIN_REST = Duration.ofMillis(10);
    private static final String DEPOSED = "Another process has taken the source over.";

    private final EventSink events;
    private final Function<Feed.Host, Feed> feeds;
    private final Ticker ticker;
    private final Election election;
    private final long origin;
    private final AtomicLong clock = new AtomicLong();
    private final Wakeup heartbeatWanted = new Wakeup();
    private final CompletableFuture<Throwable> ended = new CompletableFuture<>();
    private volatile SourceDefinition source;
    private volatile @Nullable Epoch open;
    private volatile Feed feed = Feed.NONE;

    ElectedRun(SourceDefinition source, EventSink events, Function<Feed.Host, Feed> feeds, Ticker ticker) {
        this.source = source;
        this.events = events;
        this.feeds = feeds;
        this.ticker = ticker;
        this.origin = ticker.read();
        this.election = new Election(
                source.name(),
                Epoch.unstreamed(source.tracking().kind(), source.identity()),
                ticker,
                InstantSource.system());
    }

    @Override
    public RekindleException run(Capture.Host host) {
        try {
            while (!ended.isDone()) {
                campaign(host);
                NANOSECONDS.sleep(Election.BEAT.toNanos());
            }
        } catch (RuntimeException | InterruptedException e) {
            end(e);
        }
        return RekindleException.of(ended.join());
    }

    @Override
    public boolean isHeldElsewhere(RekindleException reason) {
        return reason.getMessage().equals(DEPOSED);
    }

    @Override
    public void heard(Event event) {
        Epoch epoch = open;
        if (event instanceof Event.Bid bid) {
            election.heard(bid);
        } else if (epoch == null || ended.isDone()) {
            return;
        } else if (event instanceof Event.ClockAsked asked) {
            events.send(new Event.ClockTold(source.name(), epoch, asked.asker(), asked.askedAt(), readClock()));
            if (asked.urgent()) {
                requestHeartbeat();
            }
        } else {
            feed.heard(event);
        }
    }

    @Override
    public void adjust(SourceDefinition next) {
        source = next;
        requestHeartbeat();
    }

    @Override
    public void requestHeartbeat() {
        heartbeatWanted.request();
    }

    @Override
    public void end(Throwable reason) {
        ended.complete(reason);
    }

    private void campaign(Capture.Host host) {
        Epoch won = election.won().orElse(null);
        if (open != null && !open.equals(won)) {
            throw new RekindleException(ErrorCode.CANCELLED, DEPOSED);
        }
        Duration bound = source.settings().stalenessBound();
        if (election.isDeafFor(Comparators.max(MIN_PATIENCE, bound.multipliedBy(3)))) {
            throw new RekindleException(ErrorCode.BROKER_UNAVAILABLE, "invalidation-service has lost Kafka.");
        }
        if (open == null && won != null) {
            Matcher matcher = host.opened(won);
            open = won;
            Thread pulse = Threads.start("pulse-" + source.name(), () -> pulse(matcher, host));
            ended.thenRun(pulse::interrupt);
        }
        events.send(election.bid());
    }

    private void pulse(Matcher matcher, Capture.Host host) {
        try (Feed opened = feeds.apply(new FeedHost(matcher))) {
            feed = opened;
            while (!ended.isDone()) {
                Duration interval = Ledger.beatWithin(source.settings().stalenessBound(), source.tracking());
                beat(opened, matcher, host);
                NANOSECONDS.sleep(MIN_REST.toNanos());
                heartbeatWanted.await(interval.minus(MIN_REST));
            }
        } catch (RuntimeException | Error | InterruptedException e) {
            end(e);
        }
    }

    private void beat(Feed opened, Matcher matcher, Capture.Host host) throws InterruptedException {
        long position = readClock();
        try {
            List<Witness> witnesses = opened.catchUp();
            if (!ended.isDone()) {
                matcher.heartbeat(position, witnesses);
            }
        } catch (RekindleException behind) {
            host.waiting(behind.getMessage());
            NANOSECONDS.sleep(Election.BEAT.toNanos());
        }
    }

    private long readClock() {
        return clock.accumulateAndGet((ticker.read() - origin) / 1_000, (last, now) -> Math.max(last + 1, now));
    }

    private final class FeedHost implements Feed.Host {
        private final Matcher matcher;

        FeedHost(Matcher matcher) {
            this.matcher = matcher;
        }

        @Override
        public SourceDefinition source() {
            return source;
        }

        @Override
        public long clock() {
            return readClock();
        }

        @Override
        public Set<TableName> tablesRead() {
            return matcher.tablesRead();
        }

        @Override
        public void changed(List<Transaction> transactions) {
            match(() -> matcher.changed(transactions));
        }

        @Override
        public void changedAnything() {
            match(() -> matcher.accept(Event.Announcement.everythingIn(source.name())));
        }

        @Override
        public void changedRowsOf(List<String> tables) {
            match(() -> matcher.changedRowsOf(tables));
        }

        @Override
        public void requestHeartbeat() {
            heartbeatWanted.request();
        }

        @Override
        public void end(Throwable reason) {
            matcher.close();
            ended.complete(reason);
        }

        /** A matcher that fails may have missed a change, so its epoch ends with it. */
        private void match(Runnable step) {
            try {
                step.run();
            } catch (RuntimeException | Error e) {
                end(e);
            }
        }
    }
}
