package dev.rekindle.cuboids;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.rekindle.core.query.Calculator;
import dev.rekindle.cuboids.star.Attribute;
import dev.rekindle.cuboids.star.Axis;
import dev.rekindle.cuboids.star.Measure;
import dev.rekindle.cuboids.star.StarQuery;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Picks a query's cells and adds them up, as far as its last step allows. */
final class Derivation {
    /** More would be no small step for the source. */
    private static final int MAX_ROWS = 20_000;

    private static final int LEFT_OUT = -1;

    private final StarQuery query;
    private final Contents contents;
    private final List<Axis> kept;
    /** For each code of an axis, the one that stands for it, or {@link #LEFT_OUT}. */
    private final Map<Axis, int[]> standIns = new LinkedHashMap<>();

    private static final class Filter {
        final int axis;
        final int[] standIns;

        Filter(int axis, int[] standIns) {
            this.axis = axis;
            this.standIns = standIns;
        }

        /** Returns how many of the picked cells are left. */
        int keep(int[] codes, int[] picked, int count) {
            int left = 0;
            for (int i = 0; i < count; i++) {
                int cell = picked[i];
                picked[left] = cell;
                left += standIns[codes[cell]] == LEFT_OUT ? 0 : 1;
            }
            return left;
        }
    }

    private Derivation(StarQuery query, Contents contents) {
        this.query = query;
        this.contents = contents;
        kept = query.kept();
    }

    /** The arrays for {@link StarQuery#lastStep}. Empty if they would be long, or the source refuses a condition. */
    static Optional<List<String>> of(StarQuery query, Contents contents, Calculator source) {
        Derivation derivation = new Derivation(query, contents);
        try {
            return derivation.sift(source) ? derivation.addUp().map(derivation::arraysOf) : Optional.empty();
        } catch (ArithmeticException overflow) {
            return Optional.empty();
        }
    }

    private boolean sift(Calculator source) {
        List<Attribute> sifted = query.sifted();
        List<List<String>> passed = sifted.isEmpty()
                ? List.of()
                : source.evaluate(
                        query.sifting(source.firstParameter()),
                        Lists.transform(
                                sifted,
                                attribute -> contents.dictionaryOf(attribute).array()));
        if (passed == null) {
            return false;
        }
        List<int[]> tables = sifted.stream().map(this::leaveAllOut).toList();
        for (List<String> row : passed) {
            tables.get(Integer.parseInt(row.get(0)))[Integer.parseInt(row.get(1)) - 1] =
                    Integer.parseInt(row.get(2)) - 1;
        }
        for (Axis.Met join : query.innerJoins()) {
            Dictionary values = contents.dictionaryOf(join);
            int[] table = leaveAllOut(join);
            values.find(true).ifPresent(code -> table[code] = code);
        }
        return true;
    }

    private int[] leaveAllOut(Axis axis) {
        int[] table = new int[contents.dictionaryOf(axis).size()];
        Arrays.fill(table, LEFT_OUT);
        standIns.put(axis, table);
        return table;
    }

    /** A batch at a time, and each column in a loop of its own. */
    private Optional<Cells> addUp() {
        Cells cells = contents.cells;
        Groups groups = new Groups(
                kept.stream().map(this::codesOf).toArray(int[][]::new),
                kept.stream().map(this::standInsOf).toArray(int[][]::new),
                query.measures());
        long[][] values = query.measures().stream()
                .map(measure -> cells.values(contents.measures.indexOf(measure)))
                .toArray(long[][]::new);
        List<Filter> filters = standIns.entrySet().stream()
                .map(filter -> new Filter(contents.axes.indexOf(filter.getKey()), filter.getValue()))
                .toList();
        int[] picked = new int[Cells.BATCH];
        for (int start = 0; start < cells.size() && groups.totals.size() <= MAX_ROWS; start += Cells.BATCH) {
            groups.add(
                    picked,
                    pick(start, Math.min(cells.size(), start + Cells.BATCH), filters, values[0], picked),
                    values);
        }
        return Optional.of(groups.totals).filter(totals -> totals.size() <= MAX_ROWS);
    }

    private int[] standInsOf(Axis axis) {
        return requireNonNullElseGet(
                standIns.get(axis),
                () -> IntStream.range(0, contents.dictionaryOf(axis).size()).toArray());
    }

    /** Returns how many cells it has put into {@code picked}. */
    private int pick(int start, int end, List<Filter> filters, long[] rows, int[] picked) {
        for (Filter filter : filters) {
            if (!contents.cells.mayHold(start, end, filter.axis, code -> filter.standIns[code] != LEFT_OUT)) {
                return 0;
            }
        }
        int count = 0;
        for (int cell = start; cell < end; cell++) {
            picked[count] = cell;
            count += rows[cell] > 0 ? 1 : 0;
        }
        for (Filter filter : filters) {
            count = filter.keep(contents.cells.codes(filter.axis), picked, count);
        }
        return count;
    }

    private List<String> arraysOf(Cells totals) {
        List<String> arrays = new ArrayList<>();
        for (Attribute attribute : Iterables.filter(kept, Attribute.class)) {
            int[] codes = totals.codes(kept.indexOf(attribute));
            Dictionary values = contents.dictionaryOf(attribute);
            arrays.add(array(totals, cell -> values.element(codes[cell])));
        }
        List<Measure> measures = query.measures();
        for (Measure measure : measures) {
            long[] values = totals.values(measures.indexOf(measure));
            long[] counts = totals.values(measures.indexOf(measure.count()));
            int held = contents.measures.indexOf(measure);
            int[] scales = measure.scaleAxis()
                    .map(axis -> totals.codes(kept.indexOf(axis)))
                    .orElse(new int[0]);
            arrays.add(array(
                    totals,
                    cell -> counts[cell] == 0 && measure.kind() != Measure.Kind.COUNT
                            ? "NULL"
                            : BigDecimal.valueOf(values[cell], contents.scaleOf(held, axis -> scales[cell]))
                                    .toPlainString()));
        }
        return arrays;
    }

    private int[] codesOf(Axis axis) {
        return contents.cells.codes(contents.axes.indexOf(axis));
    }

    private static String array(Cells totals, IntFunction<String> element) {
        return IntStream.range(0, totals.size()).mapToObj(element).collect(Collectors.joining(",", "{", "}"));
    }
}
