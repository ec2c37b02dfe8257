package dev.rekindle.catalog.history;

import com.google.common.collect.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses what leaves a history that has grown too large.
 *
 * <p>Queries that have been read in only one slot go first, but keep a quarter of the room, so that new ones can still come
 * to repeat. Among them the most crowded shapes lose their oldest, so a sliding window pushes out only its own kind, and last
 * Monday's dashboard is still there on the next. A query that repeats is expected to go on for as long as it has so far.
 */
final class Eviction {
    /** {@code span} is the time between its first slot and its last, in seconds like {@code touched}. */
    record Row(String id, String shape, long span, long touched, int weight) {}

    private record Ranked(Row row, int newerOfItsShape) {}

    private Eviction() {}

    /** Returns the ids to delete for the rest to weigh no more than the target. */
    static List<String> choose(List<Row> rows, long target) {
        Map<String, Integer> shapes = new HashMap<>();
        List<Ranked> once = new ArrayList<>();
        List<Row> repeated = new ArrayList<>();
        long excess = -target;
        long onceOverQuota = -target / 4;
        for (Row row :
                Ordering.from(Comparator.comparingLong(Row::touched).reversed()).sortedCopy(rows)) {
            excess += row.weight();
            if (row.span() > 0) {
                repeated.add(row);
            } else {
                onceOverQuota += row.weight();
                once.add(new Ranked(row, shapes.merge(row.shape(), 1, Integer::sum)));
            }
        }
        once.sort(Comparator.comparingInt(Ranked::newerOfItsShape));
        repeated.sort(Comparator.comparingLong(row -> -(row.touched() + row.span())));
        List<String> chosen = new ArrayList<>();
        while (excess > 0) {
            boolean ofOnce = onceOverQuota > 0 || repeated.isEmpty();
            Row row = ofOnce ? once.remove(once.size() - 1).row() : repeated.remove(repeated.size() - 1);
            onceOverQuota -= ofOnce ? row.weight() : 0;
            excess -= row.weight();
            chosen.add(row.id());
        }
        return chosen;
    }
}
