package dev.rekindle.logs.workload;

import com.google.common.collect.Comparators;
import com.google.common.collect.Ordering;
import dev.rekindle.logs.read.Execution;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Counts reads by query, in bounded memory. Once it holds many queries, a new one of a crowded shape is only noted in a
 * table of hashes, and is held from its second read on. So what never repeats takes no room from what does.
 */
final class QueryCounts {
    private static final long MEMORY = 80 << 20;
    private static final int SIGHTING_BITS = 22;
    private static final long SLOT_MASK = (1 << 24) - 1;
    private static final int MAX_SHAPES = 20_000;

    /** Enough for a query whose dates move with the day to show that. */
    private static final int ONCE_PER_SHAPE = 50;

    private static final Comparator<LoggedQuery> BEST_FIRST = Comparator.comparing(
                    (LoggedQuery query) -> query.reads() == 1)
            .thenComparingInt(query -> query.reads() == 1 ? query.ordinal : 0)
            .thenComparingDouble(query -> -query.benefit())
            .thenComparingLong(query -> query.key);

    private final int limit;
    private final Map<Long, LoggedQuery> held = new HashMap<>();
    private final Map<Long, Integer> shapes = new HashMap<>();

    /** Each is the top of a key, with the slot of its one read, or zero if that had no time. */
    private long[] sightings = {};

    private long weight;
    private boolean crowded;

    /** {@code limit} is how many queries will be asked for. */
    QueryCounts(int limit) {
        this.limit = limit;
    }

    /** Returns the query, if it is held. */
    @Nullable
    LoggedQuery add(Statements.Read read) {
        LoggedQuery query = held.get(read.key());
        query = query == null ? admit(read) : query;
        if (query != null) {
            weight += query.add(read.execution().second(), read.execution().count());
            if (weight > MEMORY) {
                shrink();
            }
        }
        return query;
    }

    /** Those with the most to gain, the best first. */
    List<LoggedQuery> best(Predicate<LoggedQuery> wanted) {
        List<LoggedQuery> found = held.values().stream().filter(wanted).toList();
        return found.stream()
                .filter(query -> found.size() <= limit || query.reads() > 1 || query.ordinal < ONCE_PER_SHAPE)
                .collect(Comparators.least(limit, BEST_FIRST));
    }

    private @Nullable LoggedQuery admit(Statements.Read read) {
        int ordinal = shapes.getOrDefault(read.shape(), shapes.size() < MAX_SHAPES ? 0 : ONCE_PER_SHAPE);
        crowded |= held.size() > 2 * limit;
        long earlier = crowded ? sight(read) : 0;
        if (crowded
                && earlier == 0
                && ordinal >= ONCE_PER_SHAPE
                && read.execution().count() == 1) {
            return null;
        }
        if (ordinal < ONCE_PER_SHAPE) {
            shapes.put(read.shape(), ordinal + 1);
        }
        LoggedQuery query = new LoggedQuery(read, ordinal);
        if (earlier != 0) {
            long slot = earlier & SLOT_MASK;
            query.add(slot == 0 ? Execution.UNKNOWN : slot * LoggedQuery.SLOT_SECONDS, 1);
        }
        weight += query.weight();
        held.put(read.key(), query);
        return query;
    }

    /** Notes the read, and returns its query's earlier sighting, or zero. A newer one may have taken its place. */
    private long sight(Statements.Read read) {
        if (sightings.length == 0) {
            sightings = new long[1 << SIGHTING_BITS];
        }
        int index = (int) (read.key() & (sightings.length - 1));
        long earlier = sightings[index];
        long slot = Math.max(0, read.execution().second()) / LoggedQuery.SLOT_SECONDS;
        sightings[index] = (read.key() & ~SLOT_MASK) | (slot & SLOT_MASK);
        return ((earlier ^ read.key()) & ~SLOT_MASK) == 0 ? earlier : 0;
    }

    private void shrink() {
        crowded = true;
        weight = 0;
        for (LoggedQuery query : Ordering.from(BEST_FIRST).sortedCopy(held.values())) {
            if (weight < MEMORY / 2) {
                weight += query.weight();
            } else {
                held.remove(query.key);
            }
        }
    }
}
