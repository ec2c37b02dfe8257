package dev.rekindle.core;

import com.google.common.base.Ticker;
import java.time.Duration;

/** Time that passes only when a test says so. */
public final class ManualTicker extends Ticker {
    private long now;

    public void advance(Duration duration) {
        now += duration.toNanos();
    }

    @Override
    public long read() {
        return now;
    }
}
