package dev.rekindle.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import java.time.Duration;

/**
 * Nanoseconds that never run backward and never count too few. The monotonic clock stands still while a machine is
 * suspended, so forward jumps of the wall clock are added to it. A false jump makes things look older than they are,
 * which costs a few misses.
 */
public final class ElapsedTime extends Ticker {
    /** Earlier than any reading, and safe to subtract from one. */
    public static final long NEVER = Long.MIN_VALUE / 2;

    private static final long JUMP = Duration.ofMillis(100).toNanos();

    private final Ticker monotonic;
    private final Ticker wall;
    private final long origin;
    private volatile long skew;
    private volatile long jumps;

    public ElapsedTime() {
        this(Ticker.systemTicker(), new Ticker() {
            @Override
            public long read() {
                return MILLISECONDS.toNanos(System.currentTimeMillis());
            }
        });
    }

    ElapsedTime(Ticker monotonic, Ticker wall) {
        this.monotonic = monotonic;
        this.wall = wall;
        this.origin = monotonic.read();
        this.skew = wall.read() - origin;
    }

    @Override
    public long read() {
        long now = monotonic.read();
        if (Math.abs(wall.read() - now - skew) > JUMP) {
            return readAfterJump();
        }
        return now - origin + jumps;
    }

    private synchronized long readAfterJump() {
        long now = monotonic.read();
        long present = wall.read() - now;
        jumps = jumps + Math.max(0, present - skew);
        skew = present;
        return now - origin + jumps;
    }
}
