package dev.rekindle.core.coherence;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.rekindle.core.footprint.CatalogObject;
import dev.rekindle.core.footprint.Footprint;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The definitions that tickets depend on, and their fingerprints when last read. An object stays in every check from
 * the one that first read it until no ticket needs it, so agreeing with {@code observed} once is enough to be told of
 * any later change. Not thread-safe.
 */
final class CatalogWatch<T> {
    private final SetMultimap<CatalogObject, T> dependents = HashMultimap.create();
    private final Map<CatalogObject, Long> observed = new HashMap<>();

    void add(T owner, Footprint footprint) {
        footprint.definitions().forEach(definition -> dependents.put(definition.object(), owner));
    }

    void remove(T owner, Footprint footprint) {
        footprint.definitions().forEach(definition -> dependents.remove(definition.object(), owner));
    }

    boolean agreesWith(Footprint footprint) {
        return footprint.definitions().stream()
                .allMatch(
                        definition -> Long.valueOf(definition.fingerprint()).equals(observed.get(definition.object())));
    }

    void forgetUnused() {
        observed.keySet().retainAll(dependents.keySet());
    }

    /** The objects to read next: all of them, or just those never read. */
    List<CatalogObject> due(boolean all) {
        forgetUnused();
        return List.copyOf(all ? dependents.keySet() : Sets.difference(dependents.keySet(), observed.keySet()));
    }

    /** Returns the dependents of whatever has changed. */
    Set<T> observe(List<Footprint.Definition> definitions) {
        Set<T> affected = new HashSet<>();
        for (Footprint.Definition definition : definitions) {
            Long before = observed.put(definition.object(), definition.fingerprint());
            if (before != null && before != definition.fingerprint()) {
                affected.addAll(dependents.get(definition.object()));
            }
        }
        return affected;
    }
}
