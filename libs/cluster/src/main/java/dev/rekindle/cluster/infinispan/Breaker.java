package dev.rekindle.cluster.infinispan;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** After a few failures in a row, lets only one try a second through, until one succeeds. */
final class Breaker {
    private static final int FAILURES = 3;
    private static final Duration REST = Duration.ofSeconds(1);

    private final Ticker ticker;
    private int failures;
    private long lastTry;

    Breaker(Ticker ticker) {
        this.ticker = ticker;
    }

    synchronized boolean mayTry() {
        long now = ticker.read();
        if (failures >= FAILURES && now - lastTry < REST.toNanos()) {
            return false;
        }
        lastTry = now;
        return true;
    }

    /** Fails the operation if it is late, and notes how it ended. */
    <T> CompletableFuture<T> watch(Duration limit, CompletableFuture<T> operation) {
        return operation
                .orTimeout(limit.toNanos(), NANOSECONDS)
                .whenComplete((value, failure) -> note(failure == null));
    }

    private synchronized void note(boolean succeeded) {
        failures = succeeded ? 0 : Math.min(FAILURES, failures + 1);
    }
}
