package dev.rekindle.bench;

import java.util.ArrayList;
import java.util.List;

/** Measurements of one quantity. Not thread-safe. */
final class Samples {
    private final List<Double> values = new ArrayList<>();

    void add(double value) {
        values.add(value);
    }

    void addAll(Samples others) {
        values.addAll(others.values);
    }

    /** By nearest rank, so always a value that was measured. */
    double percentile(double percent) {
        List<Double> sorted = values.stream().sorted().toList();
        return sorted.get((int) Math.ceil(sorted.size() * percent / 100) - 1);
    }
}
