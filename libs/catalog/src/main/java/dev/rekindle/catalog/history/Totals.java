package dev.rekindle.catalog.history;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import dev.rekindle.core.query.Usage;
import java.util.Map;

/**
 * All of a source's reads over some days, including those whose queries are not kept.
 *
 * @param savedMicros what the reads that it was spared would have taken at the source
 * @param drops how many results were dropped, by the table that changed or else by the kind of cause
 */
public record Totals(Usage usage, long savedMicros, Map<String, Long> drops) {
    public static final Totals NONE = new Totals(Usage.NONE, 0, Map.of());
    private static final int MAX_TABLES = 500;

    public Totals plus(Totals other) {
        Map<String, Long> all = Usage.sum(drops, other.drops);
        if (all.size() > MAX_TABLES) {
            all = ImmutableMap.copyOf(
                    all.entrySet().stream().collect(Comparators.greatest(MAX_TABLES, Map.Entry.comparingByValue())));
        }
        return new Totals(usage.plus(other.usage), savedMicros + other.savedMicros, all);
    }
}
