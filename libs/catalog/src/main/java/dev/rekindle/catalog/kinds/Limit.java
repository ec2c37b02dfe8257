package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Spec;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How much each of some callers may read from one node.
 *
 * @param rate reads in each period
 * @param per the period, a second by default
 * @param concurrency reads in progress at once
 */
public record Limit(
        Subjects to,
        @Nullable Integer rate,
        @Nullable Duration per,
        @Nullable Integer concurrency) implements Spec {
    public static final Duration LONGEST_PERIOD = Duration.ofHours(1);
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final int MAX_RATE = 100_000_000;

    public Duration period() {
        return per == null ? SECOND : per;
    }

    @Override
    public void check(String name, Catalog catalog) {
        to.requireSomeone("to");
        require(rate != null || concurrency != null, "rate", "Give a rate or a concurrency.");
        require(rate == null || (rate > 0 && rate <= MAX_RATE), "rate", "It must be from 1 to " + MAX_RATE + ".");
        require(concurrency == null || concurrency > 0, "concurrency", "It must be at least 1.");
        require(per == null || rate != null, "per", "It is the period of a rate, so give one.");
        require(
                period().compareTo(SECOND) >= 0 && period().compareTo(LONGEST_PERIOD) <= 0,
                "per",
                "It must be from 1s to 1h.");
    }
}
