package dev.rekindle.core.coherence;

import com.google.common.math.LongMath;
import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.footprint.Footprint;

/**
 * Places the source's times on this node's clock without comparing the two: only the time that passes on each is used.
 *
 * @param takenAt this node's moment just before it asked
 * @param micros what the source's clock then said, from 1970
 */
record SourceClock(long takenAt, long micros) {
    static final SourceClock UNREAD = new SourceClock(ElapsedTime.NEVER, Long.MAX_VALUE);

    /** Up to this moment, the source's clock has not reached the time. */
    long earliestMomentOf(long sourceMicros) {
        if (sourceMicros == Footprint.NEVER_EXPIRES) {
            return Long.MAX_VALUE;
        }
        long ahead = LongMath.saturatedMultiply(sourceMicros - micros, 1_000);
        return Math.max(ElapsedTime.NEVER, LongMath.saturatedAdd(takenAt, ahead));
    }
}
