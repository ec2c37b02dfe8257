package dev.rekindle.bench;

import dev.rekindle.warming.Outcome;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The rivals. They keep a list of tiles warm, in the order in which those were dropped. They are told what the planner must
 * learn: which reads never repeat, and each tile's dates for the day. They also wait a minute after a drop, for a load to end.
 */
final class ListedWarming implements ModelledCache.Policy {
    private final Map<Office.View, Integer> reads = new HashMap<>();
    private final Set<Office.View> listed = new HashSet<>();
    private final Set<Office.View> due = new LinkedHashSet<>();

    private final ModelledCache cache;
    private final int size;

    /** The list is fixed as the tiles most read before the measured week. With a size of zero it is every tile so far. */
    ListedWarming(ModelledCache cache, int size) {
        this.cache = cache;
        this.size = size;
    }

    @Override
    public void read(ModelledCache.Entry entry, int user, boolean hit) {
        if (entry.view.tile().period() != Office.Period.NEVER_AGAIN) {
            reads.merge(entry.view, 1, Integer::sum);
            if (size == 0) {
                listed.add(entry.view);
            }
        }
    }

    @Override
    public void ruled(ModelledCache.Entry entry, boolean admitted) {
        Office.View view = entry.view;
        if (!admitted && listed.contains(view)) {

            cache.at(cache.millis() + Office.MINUTE, () -> due.add(view));
        }
    }

    /** Each zone's new day begins on the hour. */
    @Override
    public void everyQuarterHour() {
        if (size > 0 && cache.millis() == Office.MEASURED_FROM - 24 * Office.HOUR) {
            ranked(reads.keySet()).limit(size).forEach(listed::add);
        }
        if (cache.millis() % Office.HOUR == 0) {
            ranked(listed).filter(view -> !present(view).valid).forEach(due::add);
        }
    }

    @Override
    public long startDue() {
        while (!due.isEmpty() && cache.budget.readyAt() <= cache.millis()) {
            Office.View view = due.iterator().next();
            due.remove(view);
            ModelledCache.Entry entry = present(view);
            if (!entry.valid && !entry.filling) {
                double millis = (double) view.tile().millis();
                cache.budget.begin(millis);
                cache.warm(entry, () -> cache.budget.end(millis, Outcome.of(Outcome.Kind.FILLED, millis)));
            }
        }
        return due.isEmpty() ? Long.MAX_VALUE : cache.budget.readyAt();
    }

    private Stream<Office.View> ranked(Set<Office.View> views) {
        return views.stream()
                .sorted(Comparator.<Office.View>comparingInt(view -> -reads.getOrDefault(view, 0))
                        .thenComparingInt(view -> view.tile().id())
                        .thenComparingInt(Office.View::region));
    }

    private ModelledCache.Entry present(Office.View view) {
        return cache.entry(view, view.sqlAt(cache.millis()));
    }
}
