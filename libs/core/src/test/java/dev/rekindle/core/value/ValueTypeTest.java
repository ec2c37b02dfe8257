package dev.rekindle.core.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValueTypeTest {
    @Test
    void numbersAscend() {
        assertAscending(
                ValueType.NUMBER,
                "-Infinity",
                "-10",
                "-1.25",
                "-1.2",
                "-1",
                "-0.001",
                "0",
                "0.09",
                "0.1",
                "2",
                "9223372036854775807",
                "9223372036854775807.5",
                "Infinity",
                "NaN");
    }

    @Test
    void timesAscend() {
        assertAscending(
                ValueType.LOCAL_TIME,
                "-infinity",
                "0044-03-15 BC",
                "0001-12-31 23:59:59.5 BC",
                "0001-01-01",
                "1969-12-31 23:59:59.999999",
                "2026-01-01",
                "2026-01-01 00:00:00.01",
                "12026-01-01",
                "infinity");
    }

    @Test
    void textAscendsByCodePoint() {
        assertAscending(ValueType.TEXT, "", "B", "a", "a ", "\uffff", "😀");
    }

    @Test
    void spellingsOfOneValueAreEqual() {
        assertThat(ValueType.NUMBER.parse("-1.500")).isEqualTo(ValueType.NUMBER.parse("-1.5"));
        assertThat(ValueType.NUMBER.parse("3.00")).isEqualTo(Value.of(3));
        assertThat(ValueType.PADDED_TEXT.parse("ab  ")).isEqualTo(Value.of("ab"));
        assertThat(ValueType.LOCAL_TIME.parse("1970-01-01T00:00:00")).isEqualTo(Value.of(0));
        assertThat(ValueType.INSTANT.parse("1970-01-01 05:30:00+05:30")).isEqualTo(Value.of(0));
        assertThat(ValueType.INSTANT.parse("1969-12-31 23:15:30-00:44:30")).isEqualTo(Value.of(0));
    }

    @Test
    void whatCannotBePlacedIsUnknown() {
        assertThat(Stream.of("1e5", "1.5e5", "", "99999999999999999999", "-9223372036854775808"))
                .allMatch(text -> ValueType.NUMBER.parse(text) == null);
        assertThat(Stream.of("01-02-2026", "02/01/2026", "2026-01-01 00:00:00+00", "5874897-12-31", ""))
                .allMatch(text -> ValueType.LOCAL_TIME.parse(text) == null);
        assertThat(ValueType.INSTANT.parse("2026-01-01 00:00:00")).isNull();
    }

    private static void assertAscending(ValueType type, String... texts) {
        List<Value> values = Stream.of(texts).map(type::parse).toList();
        assertThat(values).doesNotContainNull().doesNotHaveDuplicates().isSorted();
        assertThat(values.stream().map(type::format)).containsExactly(texts);
    }
}
