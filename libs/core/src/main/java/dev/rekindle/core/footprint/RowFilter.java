package dev.rekindle.core.footprint;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedMap;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.value.Domain;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows in which each of these columns has a value in its domain. */
public record RowFilter(Map<String, Domain> domains) {
    public static final RowFilter EVERY_ROW = new RowFilter(Map.of());

    public RowFilter {
        domains = ImmutableSortedMap.copyOf(domains);
    }

    /** A column that the row lacks is unknown, so it may match. */
    public boolean mayMatch(Map<String, @Nullable String> row) {
        for (Map.Entry<String, Domain> entry : domains.entrySet()) {
            String text = row.get(entry.getKey());
            if ((text != null || row.containsKey(entry.getKey()))
                    && !entry.getValue().mayContain(text)) {
                return false;
            }
        }
        return true;
    }

    public boolean mayMatch(ChangeSummary summary) {
        for (Map.Entry<String, Domain> entry : domains.entrySet()) {
            Domain values = summary.values().get(entry.getKey());
            if (values != null && !entry.getValue().mayOverlap(values)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return domains.isEmpty()
                ? "every row"
                : domains.entrySet().stream()
                        .map(entry -> entry.getKey() + " in " + entry.getValue())
                        .collect(joining(" and "));
    }
}
