package dev.rekindle.cuboids;

import com.google.common.collect.Maps;
import dev.rekindle.core.query.Query;
import dev.rekindle.cuboids.star.Needs;
import dev.rekindle.cuboids.star.Node;
import java.util.Map;
import java.util.Set;

/**
 * The cuboids that can stand in for each other. With no views and no row security, a caller's other settings bear only on the
 * steps that the source takes for them.
 */
record Family(Node fact, Map<String, String> settings) {
    private static final Set<String> DECIDING = Set.of("role", "search_path");

    static Family of(Needs needs, Query query) {
        return new Family(needs.fact(), Map.copyOf(Maps.filterKeys(query.settings(), DECIDING::contains)));
    }
}
