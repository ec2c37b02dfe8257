package dev.rekindle.warming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.query.Asker;
import dev.rekindle.core.query.Query;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            '2026-03-26'                      | '2026-03-27'                      | '2026-03-31'
            20260325                          | 20260326                          | 20260330
            '2026/03/19 00:00:00.000000'      | '2026/03/20 00:00:00.000000'      | '2026/03/24 00:00:00.000000'
            '2026-03-25T23:00:00.000Z'        | '2026-03-26T23:00:00.000Z'        | '2026-03-30T22:00:00.000Z'
            '2026-03-26T00:00:00Z'            | '2026-03-27T00:00:00Z'            | '2026-03-31T00:00:00Z'
            '2026-03-26 23:59:59+01'          | '2026-03-27 23:59:59+01'          | '2026-03-31 23:59:59+02'
            '2026-03-26 00:00:00.000 +01:00'  | '2026-03-27 00:00:00.000 +01:00'  | '2026-03-31 00:00:00.000 +02:00'
            '2026-03-23', '2026-03-26'        | '2026-03-23', '2026-03-27'        | '2026-03-30', '2026-03-31'
            '2019-05-14', '2026-03-26'        | '2019-05-14', '2026-03-27'        | '2019-05-14', '2026-03-31'
            '2026-03-26'                      | '2026-03-26'                      | '2026-03-26'
            '2026-02-30', '2026-03-26' --'$1' | '2026-02-30', '2026-03-27' --'$1' | '2026-02-30', '2026-03-31' --'$1'
            """)
    void thursdayAndFridayForetellTuesdayInSummerTime(String thursday, String friday, String tuesday) {
        assertThat(foretell(List.of(thursday, friday), "2026-03-31").query().sql())
                .isEqualTo("select " + tuesday);
    }

    @Test
    void theMonthToDateAndLastMonthTurnWithTheMonth() {
        String dates = "'2026-02-01', '2026-02-28', '2026-03-01', '2026-03-%s'";
        assertThat(foretell(List.of(dates.formatted(26), dates.formatted(27)), "2026-04-02")
                        .query()
                        .sql())
                .isEqualTo("select '2026-03-01', '2026-03-31', '2026-04-01', '2026-04-02'");
    }

    @Test
    void parametersAndASavedQuerysValuesMove() {
        DatedQuery dated = DatedQuery.of(
                new Query("shop", "select $1, $2", Arrays.asList("2026-03-26", null), Map.of()), Rig.BERLIN);
        List<LocalDate> next = List.of(LocalDate.parse("2026-03-27"));
        Visitor visitor = new Visitor(
                "ana", Map.of(), new Asker.Saved("sales", null, Map.of("day", List.of("2026-03-26"))), false);
        assertThat(dated.on(next).query().params()).containsExactly("2026-03-27", null);
        assertThat(visitor.withValues(dated.mover(next)).saved())
                .isEqualTo(new Asker.Saved("sales", null, Map.of("day", List.of("2026-03-27"))));
    }

    private static DatedQuery foretell(List<String> asked, String day) {
        LocalDate thursday = LocalDate.parse("2026-03-26");
        DatedQuery first = DatedQuery.of(new Query("shop", "select " + asked.get(0)), Rig.BERLIN);
        DatedQuery second = DatedQuery.of(new Query("shop", "select " + asked.get(1)), Rig.BERLIN);
        assertThat(second.template()).isEqualTo(first.template());
        Drift drift = new Drift(first.dates(), thursday);
        assertThat(drift.fit(second.dates(), thursday.plusDays(1))).isPositive();
        drift.learn(second.dates(), thursday.plusDays(1));
        return second.on(drift.on(LocalDate.parse(day)));
    }
}
