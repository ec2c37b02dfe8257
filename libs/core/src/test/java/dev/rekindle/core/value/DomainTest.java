package dev.rekindle.core.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DomainTest {
    @Test
    void operationsAgreeWithMembership() {
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            List<Range> ranges = ranges(random);
            Domain a = new Domain(ValueType.NUMBER, ranges, random.nextBoolean());
            Domain b = new Domain(ValueType.NUMBER, ranges(random), random.nextBoolean());
            for (int number = -1; number < 12; number++) {
                Value value = Value.of(number);
                boolean inA = ranges.stream().anyMatch(range -> !range.startsAfter(value) && !range.endsBefore(value));
                assertThat(a.contains(value)).isEqualTo(inA);
                assertThat(a.complement().contains(value)).isEqualTo(!inA);
                assertThat(a.union(b).contains(value)).isEqualTo(inA || b.contains(value));
                assertThat(a.intersect(b).contains(value)).isEqualTo(inA && b.contains(value));
            }
            assertThat(a.mayOverlap(b)).isEqualTo(!a.intersect(b).holdsNothing());
            assertThat(a.union(a.complement()).holdsEverything()).isTrue();
            assertThat(a.span().intersect(a)).isEqualTo(a);
        }
    }

    @Test
    void aPrefixHoldsOnlyWhatBeginsWithIt() {
        Domain domain = Domain.of(ValueType.TEXT, Range.startingWith("a\ud7ff"));
        assertThat(Stream.of("a\ud7ff", "a\ud7ff😀")).allMatch(domain::mayContain);
        assertThat(Stream.of("a", "a\ue000", "a😀", "b")).noneMatch(domain::mayContain);
    }

    @Test
    void readsAsASet() {
        List<Range> ranges = List.of(Range.above(Value.of(5), true), Range.of(Value.of(1)));
        assertThat(new Domain(ValueType.NUMBER, ranges, true)).hasToString("{1, [5, ..), null}");
    }

    private static List<Range> ranges(Random random) {
        return Stream.generate(() -> new Range(end(random), random.nextBoolean(), end(random), random.nextBoolean()))
                .limit(random.nextInt(4))
                .toList();
    }

    private static Value end(Random random) {
        return random.nextInt(8) == 0 ? null : Value.of(2L * random.nextInt(6));
    }
}
