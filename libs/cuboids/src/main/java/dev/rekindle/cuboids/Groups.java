package dev.rekindle.cuboids;

import com.google.common.math.LongMath;
import dev.rekindle.cuboids.star.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Adds up cells by some of their axes. Where those have few combinations, a group is found by its place rather than its hash. */
final class Groups {
    private static final int MAX_COMBINATIONS = 1 << 18;

    final Cells totals;

    private final int[][] codes;
    private final int[][] standIns;
    private final int[] key;
    /** For each combination, its group plus one. Empty if there are too many. */
    private final int[] known;

    private final int[] targets = new int[Cells.BATCH];

    /** For each axis, {@code codes} has the cells' own, and {@code standIns} the code of the group for each of those. */
    Groups(int[][] codes, int[][] standIns, List<Measure> measures) {
        this.codes = codes;
        this.standIns = standIns;
        totals = new Cells(codes.length, measures);
        key = new int[codes.length];
        long combinations = Stream.of(standIns).mapToLong(table -> table.length).reduce(1, LongMath::saturatedMultiply);
        known = new int[combinations <= MAX_COMBINATIONS ? (int) combinations : 0];
    }

    /** Takes the first {@code count} of {@code cells}. {@code values} has every cell's, for each measure. */
    void add(int[] cells, int count, long[][] values) {
        if (known.length == 0) {
            for (int i = 0; i < count; i++) {
                targets[i] = groupOf(cells[i]);
            }
        } else {
            findByPlace(cells, count);
        }
        for (int measure = 0; measure < values.length; measure++) {
            totals.merge(targets, count, measure, cells, values[measure]);
        }
    }

    private void findByPlace(int[] cells, int count) {
        Arrays.fill(targets, 0, count, 0);
        for (int axis = 0; axis < codes.length; axis++) {
            int[] own = codes[axis];
            int[] table = standIns[axis];
            for (int i = 0; i < count; i++) {
                targets[i] = targets[i] * table.length + table[own[cells[i]]];
            }
        }
        for (int i = 0; i < count; i++) {
            if (known[targets[i]] == 0) {
                known[targets[i]] = groupOf(cells[i]) + 1;
            }
            targets[i] = known[targets[i]] - 1;
        }
    }

    private int groupOf(int cell) {
        for (int axis = 0; axis < key.length; axis++) {
            key[axis] = standIns[axis][codes[axis][cell]];
        }
        return totals.at(key);
    }
}
