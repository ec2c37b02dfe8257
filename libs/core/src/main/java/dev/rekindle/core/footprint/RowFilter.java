package dev.rekindle.core.footprint;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedMap;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.value.Domain;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows in which each of these columns has a value in its domain.
 *
 * @param substrings further demands on columns that have a domain
 */
public record RowFilter(Map<String, Domain> domains, List<Substring> substrings) {
    public static final RowFilter EVERY_ROW = new RowFilter(Map.of());

    public RowFilter {
        domains = ImmutableSortedMap.copyOf(domains);
        substrings = List.copyOf(substrings);
    }

    public RowFilter(Map<String, Domain> domains) {
        this(domains, List.of());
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
        for (Substring substring : substrings) {
            String text = row.get(substring.column());
            if (text != null && !substring.mayBeIn(text)) {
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
        Stream<String> values = domains.entrySet().stream().map(entry -> entry.getKey() + " in " + entry.getValue());
        return domains.isEmpty()
                ? "every row"
                : Stream.concat(values, substrings.stream().map(Substring::toString))
                        .collect(joining(" and "));
    }
}
