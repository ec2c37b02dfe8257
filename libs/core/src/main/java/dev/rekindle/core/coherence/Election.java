package dev.rekindle.core.coherence;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.core.event.Event;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;

/**
 * One process's part in choosing who runs an epoch that has no replication slot to hold.
 *
 * <p>Every process bids at each {@link #BEAT}, on one ordered topic, and the highest term heard there holds the source. The
 * holder's silence is counted in this process's own bids coming back, so a process that is paused or cut off deposes nobody.
 * It only saves work: nodes follow one epoch at a time, however many believe that they hold the source.
 */
public final class Election {
    public static final Duration BEAT = Duration.ofMillis(250);

    private static final int BIDS_TO_FIND_A_HOLDER = 3;
    private static final int BIDS_TO_DEPOSE = 12;

    private final String source;
    private final String definition;
    private final String own;
    private final Ticker ticker;
    private final InstantSource wallClock;
    private long term;
    private String holder = "";
    private int silence;
    private long claimed;
    private long echoedAt;

    /** Only processes that give the same {@code definition} compete. */
    public Election(String source, String definition, Ticker ticker, InstantSource wallClock) {
        this.source = source;
        this.definition = definition;
        this.own = UUID.randomUUID().toString();
        this.ticker = ticker;
        this.wallClock = wallClock;
        this.echoedAt = ticker.read();
    }

    /** What to send next. Terms follow the wall clock only so that nodes need not wait to prefer a new epoch to a dead one. */
    public synchronized Event.Bid bid() {
        if (claimed == 0 && silence >= (holder.isEmpty() ? BIDS_TO_FIND_A_HOLDER : BIDS_TO_DEPOSE)) {
            claimed = Math.max(term + 1, MILLISECONDS.toMicros(wallClock.millis()));
        }
        return new Event.Bid(source, definition, own, claimed);
    }

    public synchronized void heard(Event.Bid bid) {
        if (!bid.definition().equals(definition)) {
            return;
        }
        if (bid.bidder().equals(own)) {
            echoedAt = ticker.read();
            silence++;
        }
        if (bid.term() > term || (bid.term() == term && term > 0 && bid.bidder().compareTo(holder) >= 0)) {
            term = bid.term();
            holder = bid.bidder();
            silence = 0;
            if (!holder.equals(own) && term >= claimed) {
                claimed = 0;
            }
        }
    }

    /** The epoch that this process holds, if it does. */
    public synchronized Optional<Epoch> won() {
        return claimed == term && holder.equals(own)
                ? Optional.of(new Epoch(definition + own + "/" + term, term))
                : Optional.empty();
    }

    /** Whether it is claiming the source, yet has not heard itself for this long. It must then stop bidding. */
    public synchronized boolean isDeafFor(Duration patience) {
        return claimed != 0 && ticker.read() - echoedAt > patience.toNanos();
    }
}
