package dev.rekindle.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.testkit.Postgres;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that may become {@code now} or {@code today} while a query runs reads the clock. Other casts do not. */
@Tag("versions")
class HiddenClockTest {
    private static Postgres postgres;
    private static Analyst analyst;

    @BeforeAll
    static void start() throws IOException {
        postgres = Postgres.start();
        postgres.executeAsSuperuser(Resources.toString(Resources.getResource("hidden-clock.sql"), UTF_8));
        analyst = new Analyst(postgres);
    }

    @AfterAll
    static void stop() {
        analyst.close();
        postgres.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t.code::timestamp(0) with time zone from t",
                "cast(note as time) from t",
                "note::pg_catalog.timetz from t",
                "pg_catalog.timestamptz(note) from t",
                "'[to\"day\",)'::daterange",
                "casting(note) from t",
                "reading()",
                "returned()",
                "assigned(note) from t",
                "selected()",
                "note::date, note::timestamp from t",
                "notes::timestamptz[] from t",
                "note::tsrange from t",
                "('n' || 'ow')::time",
                "d from t, jsonb_to_record(doc) as r(d timestamp)",
                "at from stamped",
                "through_view()"
            })
    void isNotCached(String rest) {
        assertMoves(rest);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "note::date from t",
                "date(note), at::date from t",
                "day(note) from t",
                "treat(note as date) from t",
                "(note).date from t",
                "w.date from t, unnest(notes) w",
                "w.date from t, rows from (unnest(notes)) w",
                "notes[1]::date from t",
                "notes::date[] from t",
                "array[note]::date[] from t",
                "note::daterange from t",
                "note::day from t",
                "note::dated from t",
                "row(note)::dated from t",
                "(doc ->> 'd')::date from t",
                "max(note) filter (where n > 0)::date from t",
                "lag(note) over (order by at)::date from t",
                "case when n > 0 then note else '2020-01-01' end::date from t",
                "(select note from t)::date",
                "((select note from t) union select null)::date",
                "at::date from (select note as at from t) x",
                "note::varchar::date from t",
                "(note || '')::date from t",
                "('to' || 'day')::date",
                "concat('n', 'o', 'w')::date",
                "reverse('won')::date",
                "chr(n)::date from t",
                "'nowhere'::char(3)::date",
                "char(3) 'nowhere'::date",
                "short 'nowhere'::date",
                "($1 || 'ay')::date",
                "current_setting('app.default_day')::date",
                "note::date, ctid from t",
                "d from t, jsonb_to_record(doc) as r(d date)",
                "d from t, jsonb_populate_record(null::dated, doc)",
                "d from xmltable('/a' passing '<a/>' columns d date)",
                "d from parsed",
                "d from filled",
                "1 from by_text",
                "note::date::timestamp from t"
            })
    void isCachedUntilMidnight(String rest) {
        String midnight = "select (extract(epoch from (current_date + 1)::timestamptz) * 1000000)::int8";
        long before = postgres.number(midnight);
        assertThat(expiry(rest)).as(rest).isIn(before, postgres.number(midnight));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "at::date, cast(tz as timestamp), date(tz), on_day::timestamptz, at::time, span::time, clock::timetz from t",
                "'2020-01-01'::date, $1::date, null::date, ('2020-01-01'::text)::date, date '2020-01-01'::timestamp",
                "t.at::date, count(*) from t group by t.at::date order by cast(at as date)",
                "at from (select at::timestamp::date from t) x",
                "cast(cast(x.d as timestamp) + interval '1 day' as date) from (select max(at) d from t) x",
                "date_trunc('month', at)::date, (tz at time zone 'UTC')::date, (select max(at) from t)::date from t",
                "max(at) filter (where n > 0)::date, lag(max(at)) over ()::date from t",
                "case when n > 0 then at else tz end::date, coalesce(at, '2020-01-01')::date, days[1]::timestamp from t",
                "generate_series(at, at + span, '1 day')::date from t",
                "d.date from generate_series(date '2020-01-01', '2020-01-02', '1 day') as d(date)",
                "t.date, l.date from t, listed('2020-01-01', 'a') l",
                "days::timestamp[], array['2020-01-01']::date[], at::day from t",
                "daterange(on_day, on_day), t from t",
                "n::text::date, (n || '-01-01')::date, to_char(at, 'YYYY-MM-01')::date, at::varchar(10)::date from t",
                "cast(concat(extract(year from at), '-', lpad(n::text, 2, '0'), '-01') as date) from t",
                "to_date(note, 'YYYY-MM-DD'), to_timestamp(note, 'YYYY')::date, note::interval, note::int from t",
                "at::date, ctid from t",
                "r.n from t, jsonb_to_record(doc) r(n int), jsonb_populate_record(null::plain, doc) p",
                "current_setting('app.since')::date",
                "* from rounded, pieced, shown, by_setting",
                "rounding(at), latest() from t"
            })
    void isCached(String rest) {
        assertThat(expiry(rest)).as(rest).isEqualTo(Footprint.NEVER_EXPIRES);
    }

    @Test
    void queriesThatDifferInTheirLiteralsAreJudgedApart() {
        isCached("('2020-' || '01-01')::timestamp");
        assertMoves("('to' || 'day')::timestamp");
        isCached("current_setting('app.since')::timestamp");
        assertMoves("current_setting('app.default_day')::timestamp");
    }

    private static long expiry(String rest) {
        Cacheability cacheability = cacheability(rest);
        assertThat(cacheability).as(rest).isInstanceOf(Cacheability.Cacheable.class);
        return ((Cacheability.Cacheable) cacheability).footprint().expiresAt();
    }

    private static void assertMoves(String rest) {
        assertThat(cacheability(rest))
                .as(rest)
                .isInstanceOfSatisfying(
                        Cacheability.Bypass.class,
                        bypass -> assertThat(bypass.reason()).isEqualTo(Cacheability.Reason.TIME_DEPENDENT));
    }

    private static Cacheability cacheability(String rest) {
        return analyst.cacheability(new Query(
                "shop",
                "select " + rest,
                rest.contains("$1") ? List.of("2020-01-01") : List.of(),
                Map.of("role", "tenant", "app.since", "2020-01-01")));
    }
}
