package dev.rekindle.sources.analysis;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Things found during a walk, each handed out for a visit once. */
final class Frontier<T> {
    private final Set<T> found = new LinkedHashSet<>();
    private List<T> unvisited = new ArrayList<>();

    void add(T item) {
        if (found.add(item)) {
            unvisited.add(item);
        }
    }

    void revisit() {
        unvisited = new ArrayList<>(found);
    }

    boolean hasUnvisited() {
        return !unvisited.isEmpty();
    }

    List<T> visit() {
        List<T> batch = unvisited;
        unvisited = new ArrayList<>();
        return batch;
    }

    Set<T> found() {
        return found;
    }
}
