package dev.rekindle.core.coherence;

import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.Source;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns the matcher's heartbeats into a moment on this node's own clock, before which every commit has been matched.
 *
 * <p>No two clocks are compared. The node notes the time, then reads the position of the source's log. A heartbeat
 * beyond that position was written later still, so it covers every commit that was visible at the noted time. However
 * long a heartbeat was delayed, or this process paused, it proves no more than that.
 *
 * <p>The {@link Ledger} serialises the calls that change it.
 */
final class Watermark {
    private static final int MAX_SAMPLES = 1024;
    private static final int MAX_HISTORY = 4096;

    private final Deque<Sample> samples = new ArrayDeque<>();
    private final NavigableMap<Long, Long> momentByHeartbeat = new TreeMap<>();
    private Event.@Nullable Heartbeat last;
    private volatile long moment = ElapsedTime.NEVER;
    private volatile long quietAt = ElapsedTime.NEVER;

    private record Sample(long takenAt, Source.Position position) {}

    long moment() {
        return moment;
    }

    /** As {@link #moment}, or later if the source has since been seen to have written nothing at all. */
    long completeAt() {
        return Math.max(moment, quietAt);
    }

    long lastHeartbeat() {
        return last == null ? 0 : last.position();
    }

    /** The moment that the heartbeat at this position stood for. */
    long momentOf(long heartbeat) {
        Map.Entry<Long, Long> known = momentByHeartbeat.floorEntry(heartbeat);
        return known == null ? ElapsedTime.NEVER : known.getValue();
    }

    void sampled(long takenAt, Source.Position position) {
        if (samples.size() == MAX_SAMPLES) {
            samples.removeFirst();
        }
        samples.addLast(new Sample(takenAt, position));
        advance();
    }

    void heard(Event.Heartbeat heartbeat) {
        last = heartbeat;
        advance();
    }

    void reset() {
        last = null;
        moment = ElapsedTime.NEVER;
        quietAt = ElapsedTime.NEVER;
        momentByHeartbeat.clear();
    }

    private void advance() {
        if (last == null) {
            return;
        }
        for (Iterator<Sample> pending = samples.iterator(); pending.hasNext(); ) {
            Sample sample = pending.next();
            if (!sample.position().server().equals(last.epoch().server())) {
                continue;
            }
            if (sample.position().log() < last.position()) {
                moment = Math.max(moment, sample.takenAt());
                pending.remove();
            } else if (sample.position().log() == last.position() && last.settled()) {
                quietAt = Math.max(quietAt, sample.takenAt());
            }
        }
        momentByHeartbeat.put(last.position(), moment);
        if (momentByHeartbeat.size() > MAX_HISTORY) {
            momentByHeartbeat.pollFirstEntry();
        }
    }
}
