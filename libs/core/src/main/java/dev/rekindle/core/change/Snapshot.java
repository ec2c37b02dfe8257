package dev.rekindle.core.change;

import java.util.Set;

/**
 * Which transactions had finished at one moment.
 *
 * @param horizon none from this id on had
 * @param running nor had these earlier ones
 */
public record Snapshot(long horizon, Set<Long> running) {
    public Snapshot {
        running = Set.copyOf(running);
    }

    public boolean sees(long transactionId) {
        return transactionId < horizon && !running.contains(transactionId);
    }
}
