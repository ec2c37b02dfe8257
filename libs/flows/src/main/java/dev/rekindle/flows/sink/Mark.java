package dev.rekindle.flows.sink;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.sources.Horizon;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has been loaded, in microseconds from 1970 on the source's clock.
 *
 * @param floor the first load's default. No earlier row is wanted.
 * @param at a row with an earlier time has been read, if that time is its transaction's and is not late
 * @param settled every transaction that began earlier had ended before the load's snapshot
 * @param sampled when the source's clock was read
 * @param open the transactions that were open then, and may have been at the snapshot
 */
public record Mark(long floor, long at, long settled, long sampled, List<String> open) {
    /** Before any time, and still so when an overlap is taken off. */
    public static final long UNKNOWN = Long.MIN_VALUE / 2;

    private static final int MAX_OPEN = 12;
    private static final String MANY = "*";

    /** A transaction whose start is hidden began after the last load's sample, unless it may have been open then too. */
    public static Mark of(long floor, Horizon horizon, @Nullable Mark last) {
        long sampled = micros(horizon.now());
        long settled = sampled;
        for (Horizon.Open open : horizon.open()) {
            Instant began = open.began();
            long hidden = last == null ? UNKNOWN : last.mayHaveSeen(open.id()) ? last.settled : last.sampled;
            settled = Math.min(settled, began == null ? hidden : micros(began));
        }
        List<String> ids = horizon.open().stream().map(Horizon.Open::id).toList();
        return new Mark(floor, settled, settled, sampled, ids.size() > MAX_OPEN ? List.of(MANY) : ids);
    }

    public static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
    }

    public Mark noLaterThan(long limit) {
        return new Mark(floor, Math.min(at, limit), settled, sampled, open);
    }

    /** Where the next load starts, in microseconds. */
    public long since(Duration overlap) {
        return Math.max(floor, at - MILLISECONDS.toMicros(overlap.toMillis()));
    }

    private boolean mayHaveSeen(String id) {
        return open.contains(id)
                || open.contains(MANY)
                || (id.startsWith(Horizon.PREPARED)
                        && open.stream().anyMatch(other -> !other.startsWith(Horizon.PREPARED)));
    }
}
