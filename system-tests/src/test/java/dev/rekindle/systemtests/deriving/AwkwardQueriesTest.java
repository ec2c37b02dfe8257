package dev.rekindle.systemtests.deriving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Question;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** SQL that is easily misread, asked while a cuboid holds all that it could need. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AwkwardQueriesTest extends InOwnSchema {
    private static final String EVERYTHING = """
            select f.day, f.at, f.n, f.word, f.code, f.k, d.k as met, d.region, count(*), sum(f.amount)
            from fact f left join dim d on d.k = f.k where %s group by 1, 2, 3, 4, 5, 6, 7, 8 order by 1, 2, 3, 4, 5, 6""";

    @BeforeAll
    void createStar() {
        write("""
                create schema %s;
                create table dim (k int primary key, region text);
                insert into dim values (1, 'north'), (2, 'south'), (3, null);
                create table fact (day date, at timestamptz, n int, word text, code char(3), k int, amount numeric(8, 2));
                insert into fact values
                  ('2030-01-02', '2030-03-31 00:30Z', 1, 'NULL', 'a', 1, 1),
                  ('2030-02-01', '2030-03-31 01:30Z', 2, null, 'a b', 2, 2.5),
                  ('0044-03-15 BC', '1883-11-18 12:00Z', 3, E' a\\\\"{,}\\n', '', 3, null),
                  ('infinity', '-infinity', null, '', null, 4, 4),
                  ('12030-01-01', null, 3, 'null', 'A', null, 5),
                  (null, '2030-03-31 00:30:00.000001Z', 3, 'é', 'a', 1, 6);
                create function total() returns numeric stable return (select sum(amount) from fact);
                create function twice(n int) returns int immutable return 2 * n;
                analyze fact, dim""".formatted(schema));
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/deriving/awkward.txt", delimiter = '|', quoteCharacter = '`')
    void getsTheSourcesAnswer(String from, @Nullable String setting, @Nullable String value, String sql) {
        awaitDerived(EVERYTHING);
        Question question =
                setting == null || value == null ? question(sql) : question(sql).with(setting, value);
        assertThat(assertRight(question).has("detail=derived") ? "cuboid" : "source")
                .isEqualTo(from);
    }
}
