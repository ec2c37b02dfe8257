package dev.rekindle.testkit;

import java.time.Duration;
import java.util.Optional;

/**
 * A reply as its client saw it.
 *
 * @param cacheStatus empty if the header was absent
 * @param staleness as the reply stated it
 * @param sentAt by {@link System#nanoTime}, before the request left
 * @param receivedAt likewise, after the reply came
 */
public record Answer(
        Question question,
        Outcome outcome,
        String cacheStatus,
        Optional<Duration> staleness,
        long sentAt,
        long receivedAt) {

    public boolean isHit() {
        return has("hit");
    }

    /** Whether {@code Cache-Status} has this parameter, such as {@code collapsed} or {@code fwd=miss}. */
    public boolean has(String parameter) {
        return (cacheStatus + ";").contains("; " + parameter + ";");
    }
}
