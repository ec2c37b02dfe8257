package dev.rekindle.invalidation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.core.event.Event;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a producer is running and keeping up. Debezium sends heartbeats on time even while it works off a backlog, so
 * an event that was late counts against it until a whole interval between two heartbeats has passed without another.
 */
final class Liveness {
    private static final int BEATS_TO_RECOVER = 2;

    private final String heartbeats;
    private final Duration maxLag;
    private final Ticker ticker;
    private final InstantSource clock;
    private @Nullable Long aliveAt;
    private boolean lastWasLate;
    private long lastHeartbeat;
    private int beatsOwed;

    /** {@code heartbeats} says where they come from, for messages. */
    Liveness(String heartbeats, Duration maxLag, Ticker ticker, InstantSource clock) {
        this.heartbeats = heartbeats;
        this.maxLag = maxLag;
        this.ticker = ticker;
        this.clock = clock;
    }

    synchronized void heard(Event.ProducerHeard pulse) {
        if (pulse.heartbeatAt() > 0 && pulse.heartbeatAt() != lastHeartbeat) {
            lastHeartbeat = pulse.heartbeatAt();
            long age = Math.max(0, clock.millis() - pulse.heartbeatAt());
            lastWasLate = age > maxLag.toMillis();
            if (!lastWasLate) {
                long sentAt = ticker.read() - MILLISECONDS.toNanos(age);
                aliveAt = aliveAt == null ? sentAt : Math.max(aliveAt, sentAt);
                beatsOwed = Math.max(0, beatsOwed - 1);
            }
        }
        if (pulse.lagMillis() > maxLag.toMillis()) {
            beatsOwed = BEATS_TO_RECOVER;
        }
    }

    /** Why it may have stopped, if it may. */
    synchronized Optional<String> silence() {
        if (aliveAt != null && ticker.read() - aliveAt <= maxLag.toNanos()) {
            return Optional.empty();
        }
        String form = lastWasLate
                ? "The heartbeats %s are more than %d ms old. The producer is behind, or its clock is."
                : "No heartbeat has come %s within %d ms. Is the connector running, with heartbeat.interval.ms set?";
        return Optional.of(form.formatted(heartbeats, maxLag.toMillis()));
    }

    synchronized Optional<String> backlog() {
        return beatsOwed == 0
                ? Optional.empty()
                : Optional.of("The producer with heartbeats %s is more than %d ms behind its database."
                        .formatted(heartbeats, maxLag.toMillis()));
    }
}
