package dev.rekindle.core.change;

import dev.rekindle.core.value.Domain;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stands for row changes that are too many to list.
 *
 * @param values holds the column's value in every old and every new row; an absent column is unknown
 * @param changed if all were updates, every column that any may have changed; otherwise null
 */
public record ChangeSummary(
        Map<String, Domain> values, @Nullable Set<String> changed) {
    public static final ChangeSummary ANYTHING = new ChangeSummary(Map.of(), null);

    public ChangeSummary {
        values = Map.copyOf(values);
        changed = changed == null ? null : Set.copyOf(changed);
    }
}
