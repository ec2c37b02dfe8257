package dev.rekindle.core.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LikenessTest {
    /** Rows have a name and a number of the given type. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            701  | a 1;b 2                 | b 2;a 1       | SAME
            701  | a 0.30000000000000004   | a 0.3         | SAME
            701  | a 1e-12                 | a -3e-11      | NEAR
            701  | a 1;a 2                 | a 1;a 2.5     | DIFFERENT
            701  | a NaN                   | a 1           | DIFFERENT
            700  | a 100.00001;a 7         | a 7;a 100     | SAME
            1700 | a 12.4                  | a 12.5        | NEAR
            1700 | a 12.40                 | a 12.50       | DIFFERENT
            1700 | a 12                    | a 13          | DIFFERENT
            23   | a 1;a 1;b 1             | a 1;b 1;b 1   | DIFFERENT
            23   | a 1                     | a 1;a 1       | DIFFERENT
            """)
    void comparesRowsAsMultisetsAndFloatsByTheirPrecision(int type, String one, String other, Likeness expected) {
        assertThat(Likeness.of(result(type, one), result(type, other))).isEqualTo(expected);
    }

    private static Result result(int type, String rows) {
        Column.Layout layout = new Column.Layout(0, 0, 0, 0);
        return new Result(
                List.of(
                        new Column("name", 25, "text", Column.JsonForm.STRING, 0, layout),
                        new Column("number", type, "number", Column.JsonForm.NUMBER, 1, layout)),
                Rows.concat(Stream.of(rows.split(";"))
                        .map(row -> Rows.of(List.of(row.split(" "))))
                        .toList()));
    }
}
