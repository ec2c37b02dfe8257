package dev.rekindle.core.coherence;

import dev.rekindle.core.event.Event;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Dates the results of one epoch that has no stream. Their times are all on the clock of the process that runs the epoch, so
 * a node that joins late knows their ages as well as any other.
 *
 * <p>The {@link Ledger} serialises the calls that change it. Verdicts precede the heartbeat whose witnesses cover them, so
 * a reader takes the witnesses first.
 */
final class Ages {
    private final Map<FillToken, Entry> entries = new ConcurrentHashMap<>();
    private volatile Testimony testimony = Testimony.NONE;
    private volatile @Nullable SourceClock clock;

    /** {@code limit} is the time past which no witness speaks for it, because it has been outdated. */
    private record Entry(Origin origin, long limit) {}

    void sampled(SourceClock sample) {
        clock = sample;
    }

    void heard(Event.Heartbeat heartbeat) {
        testimony = new Testimony(heartbeat.witnesses());
    }

    void enter(Verdict verdict) {
        Origin origin = verdict.origin();
        if (origin == null) {
            entries.remove(verdict.token());
        } else if (verdict.status() == Verdict.Status.ADMITTED) {
            entries.put(verdict.token(), new Entry(origin, Long.MAX_VALUE));
        } else {
            Entry before = entries.get(verdict.token());
            long limit = before == null ? origin.beganAt() : Math.min(before.limit(), testimony.upTo(origin.tables()));
            entries.put(verdict.token(), new Entry(origin, limit));
        }
    }

    Testimony testimony() {
        return testimony;
    }

    /** Null if it may not be served. */
    @Nullable
    Dating of(FillToken token) {
        Testimony heard = testimony;
        SourceClock sample = clock;
        Entry entry = entries.get(token);
        if (entry == null || sample == null) {
            return null;
        }
        Origin origin = entry.origin();
        long upTo = heard.upTo(origin.tables());
        return upTo == Witness.NOT_YET
                ? null
                : new Dating(
                        sample.earliestMomentOf(origin.beganAt()),
                        sample.earliestMomentOf(Math.max(origin.beganAt(), Math.min(upTo, entry.limit()))),
                        origin.guardsAccess());
    }

    boolean beganLater(FillToken one, FillToken other) {
        Entry first = entries.get(one);
        Entry second = entries.get(other);
        return first != null
                && second != null
                && first.origin().beganAt() > second.origin().beganAt();
    }
}
