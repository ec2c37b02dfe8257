package dev.rekindle.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Lets a periodic loop be run early. Requests made while it is busy merge into one more turn. */
public final class Wakeup {
    private final BlockingQueue<Boolean> requested = new ArrayBlockingQueue<>(1);

    public void request() {
        requested.offer(true);
    }

    /** Returns when a turn is requested, or else after the period. */
    public void await(Duration period) throws InterruptedException {
        requested.poll(period.toNanos(), NANOSECONDS);
    }
}
