package dev.rekindle.testkit;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits long enough for a starved machine: the limit is there to end a hang, and says nothing about speed. */
public final class Patience {
    public static final Duration LIMIT = Duration.ofSeconds(90);
    private static final Duration POLL = Duration.ofMillis(25);

    private Patience() {}

    public static void until(String expectation, BooleanSupplier condition) {
        until(expectation, condition::getAsBoolean, met -> met);
    }

    /** Returns the first observation that meets the expectation. */
    public static <T> T until(String expectation, Supplier<T> observe, Predicate<T> meets) {
        long start = System.nanoTime();
        while (true) {
            T observation = observe.get();
            if (meets.test(observation)) {
                return observation;
            }
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new AssertionError(
                        "Waited %d s until %s, but last saw %s".formatted(LIMIT.toSeconds(), expectation, observation));
            }
            Unchecked.sleep(POLL);
        }
    }
}
