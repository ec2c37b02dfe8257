package dev.rekindle.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.testkit.Postgres;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How precise footprints are. {@link FootprintPropertyTest} shows that they are sound. */
@Tag("versions")
class FootprintTest {
    private static Postgres postgres;
    private static Analyst analyst;

    @BeforeAll
    static void start() throws IOException {
        postgres = Postgres.start();
        postgres.executeAsSuperuser(resource("footprints.sql"));
        analyst = new Analyst(postgres);
    }

    @AfterAll
    static void stop() {
        analyst.close();
        postgres.close();
    }

    @TestFactory
    Stream<DynamicTest> listedCases() throws IOException {
        return Splitter.on("\n\n")
                .splitToStream(resource("footprints.txt"))
                .skip(1)
                .map(text -> text.lines().toList())
                .map(lines -> dynamicTest(
                        lines.get(0),
                        () -> assertThat(reads(lines.get(0)))
                                .as(lines.get(0))
                                .isEqualTo(lines.subList(1, lines.size()))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select sum(amount) from sales where note <> 'void'                     | note     | new        | paid       | void
            select count(*) filter (where store_id in (1, 2)) from sales           | store_id | 3          | 4          | 2
            select case when s > 5 then 1 end from (select store_id s from sales) x | store_id | 6          | 9          | 5
            select weight is null from sales                                       | weight   | 1.5        | 2          |
            select extract(month from sold_on) from sales                          | sold_on  | 2026-01-01 | 2026-01-31 | 2026-02-01
            """)
    void anUpdateThatTheQueryCannotTellKeepsIt(String sql, String column, String old, String alike, String unlike) {
        TableRead read = analyst.footprint(query(sql)).reads().get(0);
        assertThat(read.mayBeAffectedBy(update(column, old, alike))).isFalse();
        assertThat(read.mayBeAffectedBy(update(column, old, unlike))).isTrue();
        assertThat(read.mayBeAffectedBy(RowChange.update(Map.of(), Map.of(column, alike), Set.of(column))))
                .isTrue();
    }

    private static RowChange update(String column, String old, String next) {
        return RowChange.update(Map.of(column, old), Collections.singletonMap(column, next), Set.of(column));
    }

    @Test
    void oneAnalysisServesEveryLiteral() {
        assertThat(reads("select note from sales where id = 1")).containsExactly("sales (id, note): id in {1}");
        long catalogReads = postgres.calls("from pg_attribute where attrelid = \\$1");
        assertThat(reads("select note from sales where id = 2.5")).containsExactly("sales (id, note): id in {2.5}");
        assertThat(postgres.calls("from pg_attribute where attrelid = \\$1"))
                .isPositive()
                .isEqualTo(catalogReads);
    }

    @Test
    void aLiteralThatChangesTheMeaningIsAnalysedAgain() {
        String sql = "select id from (select id, note, amount from sales order by %d limit 1) x";
        assertThat(reads(sql.formatted(2))).containsExactly("sales (id, note): every row");
        assertThat(reads(sql.formatted(3))).containsExactly("sales (amount, id): every row");
        assertThat(reads("select 1 from sales where sold_on = '2026-01-01'")).hasSize(1);
        assertMovesWithTheClock("select 1 from sales where sold_on = 'today'");
    }

    @Test
    void aRedefinedViewIsAnalysedAgainForEveryLiteral() {
        postgres.execute("create view moving as select id as n from sales");
        assertThat(reads("select 1 from moving where n = 1")).contains("sales (id): id in {1}");
        postgres.execute("create or replace view moving as select store_id as n from sales");
        assertThat(reads("select 1 from moving where n = 1")).contains("sales (store_id): store_id in {1}");
        assertThat(reads("select 1 from moving where n = 2")).contains("sales (store_id): store_id in {2}");
    }

    @Test
    void anOperatorOfAUsersIsNotTakenForTheBuiltInOne() {
        postgres.execute("""
                create schema odd;
                create function odd.same(varchar, varchar) returns boolean immutable return true;
                create operator odd.= (leftarg = varchar, rightarg = varchar, function = odd.same)""");
        Query query = new Query(
                "shop", "select 1 from stores where name = 'x'", List.of(), Map.of("search_path", "odd, public"));
        assertThat(analyst.footprint(query).reads()).singleElement().hasToString("public.stores (name): every row");
    }

    @Test
    void aConstantThatFailsLeavesTheColumns() {
        assertThat(reads("select note from sales where id = 1 / 0")).containsExactly("sales (id, note): every row");
    }

    @Test
    void tooManyKeysAreNotKept() {
        postgres.execute(
                "create table many as select g as id, g % 2 as kind from generate_series(1, 3000) g; alter table many add primary key (id)");
        assertThat(reads("select 1 from sales join many on many.id = store_id where kind = 1"))
                .contains("sales (store_id): every row");
    }

    @Test
    void queriesTooDeepOrTooLargeDependOnWholeTables() {
        String nested = "(select * from ".repeat(300) + "sales" + ") x".repeat(300);
        String doubling = IntStream.range(0, 12)
                .mapToObj(i -> ", w%d as materialized (select a.id from w%d a, w%2$d b)".formatted(i + 1, i))
                .collect(joining("", "with w0 as (select id from sales)", " select * from w12"));
        assertThat(reads("select id from " + nested)).containsExactly("sales (*): every row");
        assertThat(reads(doubling)).containsExactly("sales (*): every row");
    }

    @Test
    void aRoundedClockHoldsUntilItsValueChanges() {
        assertExpires("current_date - 30", "date_trunc('day', now()) + interval '1 day'");
        assertExpires(
                "date_trunc('hour', now() - interval '1 month')", "date_trunc('hour', now()) + interval '1 hour'");
        assertExpires(
                "(now() at time zone 'Asia/Kolkata')::date",
                "date_trunc('day', now(), 'Asia/Kolkata') + interval '1 day'");
        assertExpires(
                "cast(now() - interval '3 hours' as date)",
                "(localtimestamp - interval '3 hours')::date + interval '27 hours'");
        assertThat(analyst.footprint(query("select 1")).expiresAt()).isEqualTo(Footprint.NEVER_EXPIRES);
    }

    @Test
    void anyOtherUseOfTheClockIsNotCached() {
        Stream.of(
                        "now()",
                        "now() - interval '1 day'",
                        "current_date, localtimestamp",
                        "date_trunc('second', now())",
                        "today()",
                        "(now() + (now() - '2026-01-01'))::date",
                        "current_timestamp(0)",
                        "statement_timestamp()::date",
                        "current_date, ctid from sales")
                .forEach(expression -> assertMovesWithTheClock("select " + expression));
    }

    /** In a zone with one offset, and allowing for the value changing while the test runs. */
    private static void assertExpires(String expression, String when) {
        String expected = "select (extract(epoch from (%s)::timestamptz) * 1000000)::int8".formatted(when);
        long before = postgres.number(expected);
        long actual =
                analyst.footprint(new Query("shop", "select " + expression)).expiresAt();
        assertThat(actual).as(expression).isIn(before, postgres.number(expected));
    }

    private static void assertMovesWithTheClock(String sql) {
        assertThat(analyst.cacheability(query(sql)))
                .as(sql)
                .isInstanceOfSatisfying(
                        Cacheability.Bypass.class,
                        bypass -> assertThat(bypass.reason()).isEqualTo(Cacheability.Reason.TIME_DEPENDENT));
    }

    private static List<String> reads(String sql) {
        return analyst.footprint(query(sql)).reads().stream()
                .map(read -> read.toString().replace("public.", ""))
                .sorted()
                .toList();
    }

    private static Query query(String sql) {
        return new Query(
                "shop",
                sql,
                sql.contains("$1") ? List.of("{1,2}") : List.of(),
                Map.of(
                        "timezone",
                        "Europe/Berlin",
                        "role",
                        sql.contains("notes") ? "tenant" : "app",
                        "app.store",
                        "7"));
    }

    private static String resource(String name) throws IOException {
        return Resources.toString(Resources.getResource(name), UTF_8);
    }
}
