package dev.rekindle.core.access;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that the rules leave one caller of one table. The SQL holds no placeholders, and names the table's own columns.
 *
 * @param filter a condition that the visible rows meet, or null if all are
 * @param masks by column, the expression that is shown in its place
 * @param hidden the columns that do not exist for this caller
 */
public record TableRule(@Nullable String filter, Map<String, String> masks, Set<String> hidden) {
    /** A filter gives the caller every row, which is more than can be said of a table that no rule names. */
    public static final TableRule OPEN = new TableRule(null, Map.of(), Set.of());

    public TableRule {
        masks = ImmutableSortedMap.copyOf(masks);
        hidden = ImmutableSortedSet.copyOf(hidden);
    }
}
