package dev.rekindle.core.footprint;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The index must agree exactly with the plain predicate, while footprints come and go. */
class FootprintIndexTest {
    private static final List<String> COLUMNS = List.of("a", "b", "c", "d");
    private static final int OWNERS = 200;

    private final Random random = new Random();
    private final FootprintIndex<Integer> index = new FootprintIndex<>();
    private final Map<Integer, Footprint> footprints = new HashMap<>();

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 10));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void findsWhatThePredicateFinds(int seed) {
        random.setSeed(seed);
        long found = 0;
        long spared = 0;
        for (int step = 0; step < 2_000; step++) {
            replace(random.nextInt(OWNERS));
            TableName table = table();
            RowChange row = row();
            ChangeSummary summary = new ChangeSummary(domains(3), random.nextBoolean() ? columns() : null);

            Set<Integer> affected = index.mayBeAffectedBy(table, row);
            assertThat(affected).isEqualTo(expected(new TableChanges(table, List.of(row), List.of())));
            assertThat(index.mayBeAffectedBy(table, summary))
                    .isEqualTo(expected(new TableChanges(table, List.of(), List.of(summary))));
            found += affected.size();
            spared += footprints.size() - affected.size();
        }
        assertThat(found).isBetween(spared / 10, spared * 10);

        footprints.forEach(index::remove);
        assertThat(index.mayBeAffectedBy(table(), ChangeSummary.ANYTHING)).isEmpty();
    }

    private void replace(int owner) {
        Footprint old = footprints.remove(owner);
        if (old != null) {
            index.remove(owner, old);
        }
        if (random.nextInt(4) > 0) {
            List<TableRead> reads = some(
                    1 + random.nextInt(3),
                    () -> new TableRead(
                            table(),
                            random.nextInt(5) == 0 ? null : columns(),
                            some(random.nextInt(3), this::filter),
                            grains()));
            Footprint footprint = new Footprint(reads, List.of(), false, Footprint.NEVER_EXPIRES);
            footprints.put(owner, footprint);
            index.add(owner, footprint);
        }
    }

    private RowFilter filter() {
        Map<String, Domain> domains = domains(2);
        return new RowFilter(
                domains,
                domains.keySet().stream()
                        .filter(column -> random.nextInt(6) == 0)
                        .map(column -> new Substring(column, text(), random.nextBoolean()))
                        .toList());
    }

    private Map<String, Grain> grains() {
        return Maps.transformValues(domains(1), test -> new Grain(test.type(), List.of(test), Grain.Period.NONE));
    }

    private Set<Integer> expected(TableChanges changes) {
        Transaction transaction = new Transaction(1, 1, List.of(changes), false);
        return footprints.entrySet().stream()
                .filter(entry -> entry.getValue().mayBeAffectedBy(transaction))
                .map(Map.Entry::getKey)
                .collect(toSet());
    }

    private RowChange row() {
        return switch (random.nextInt(20) / 6) {
            case 0 -> RowChange.insert(values());
            case 1 -> RowChange.delete(values());
            case 2 -> RowChange.update(values(), values(), random.nextInt(4) == 0 ? null : columns());
            default -> RowChange.TRUNCATE;
        };
    }

    private Map<String, @Nullable String> values() {
        Map<String, @Nullable String> row = new HashMap<>();
        for (String column : COLUMNS) {
            switch (random.nextInt(12)) {
                case 0 -> {}
                case 1 -> row.put(column, null);
                case 2 -> row.put(column, "not a number");
                default -> row.put(column, text());
            }
        }
        return row;
    }

    private Map<String, Domain> domains(int inFour) {
        Map<String, Domain> domains = new HashMap<>();
        for (String column : COLUMNS) {
            if (random.nextInt(4) < inFour) {
                ValueType type = random.nextInt(4) == 0 ? ValueType.TEXT : ValueType.NUMBER;
                boolean points = random.nextBoolean();
                List<Range> ranges = some(random.nextInt(points ? 7 : 3), () -> range(type, points));
                domains.put(column, new Domain(type, ranges, random.nextInt(5) == 0));
            }
        }
        return domains;
    }

    private Range range(ValueType type, boolean point) {
        Value low = type.parse(text());
        return point
                ? new Range(low, true, low, true)
                : new Range(
                        random.nextInt(6) == 0 ? null : low,
                        random.nextBoolean(),
                        random.nextInt(6) == 0 ? null : type.parse(text()),
                        random.nextBoolean());
    }

    private String text() {
        return random.nextInt(15) == 0
                ? List.of("NaN", "Infinity", "-Infinity").get(random.nextInt(3))
                : (random.nextInt(8) - 3) + List.of("", "", ".25", ".5").get(random.nextInt(4));
    }

    private Set<String> columns() {
        return COLUMNS.stream().filter(column -> random.nextInt(3) == 0).collect(toSet());
    }

    private TableName table() {
        return new TableName("public", "t" + random.nextInt(2));
    }

    private static <T> List<T> some(int count, Supplier<T> supplier) {
        return Stream.generate(supplier).limit(count).toList();
    }
}
