package dev.rekindle.systemtests.standalone;

import static dev.rekindle.systemtests.standalone.Shop.ENDPOINT;
import static dev.rekindle.systemtests.standalone.Shop.POSTGRES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import io.restassured.response.Response;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Values, parameters and settings, each compared with what PostgreSQL itself writes. */
class ValuesTest {
    @BeforeAll
    static void createTypes() {
        POSTGRES.executeAsSuperuser("create extension if not exists hstore; create extension if not exists citext");
        POSTGRES.execute("""
                create type colour as enum ('red'); create domain price as numeric(6, 2);
                create domain moments as timestamptz[]; create type point2 as (x int, seen timestamp, tags text[])""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true, false, null::bool",
                "(-32768)::int2, 2147483647, 9007199254740993, 12::oid",
                "1.10, -0.000, 1e40, 'NaN'::numeric, '-Infinity'::numeric, 12.5::price, 12.5::money",
                "0.1::float8, 1e300::float8, 1e-7::float4, '-0'::float8, 'NaN'::float4, 'Infinity'::float8",
                "E'a\\n\\t\\\\\"\\x01\\x7f', 'é漢😀', '', 'x'::char(3), 'x'::name, 'x'::\"char\", 'Ab'::citext",
                "date '2026-02-28', date '0044-03-15 BC', date '12026-01-01', date 'infinity'",
                "timestamp '2026-02-28 10:00:00.12', timestamp '0044-03-15 10:00 BC', timestamp '-infinity'",
                "timestamptz '2026-07-01 10:00+00', timestamptz '1850-01-01 10:00+00', timestamptz '0044-03-15 BC'",
                "timestamptz '-infinity', time '24:00', timetz '10:00+02', interval '-1 mon 2 days 03:00'",
                "'{\"b\": 1.0,  \"a\": [null]}'::json, '{\"b\": 1.0, \"a\": \"é😀\"}'::jsonb, 'null'::json",
                "'{1,NULL}'::int[], '{{a,\"b c\"},{NULL,\"\"}}'::text[], '[2:3]={1,2}'::int[], null::int[]",
                "array[timestamptz '2026-01-01']::moments, array['(1,1),(0,0)'::box], '1 2'::int2vector",
                "row(1, 'a', null), row(1, '2026-01-01 10:00', '{a}')::point2, array[row(1, true)], null::point2",
                "'a=>1'::hstore, 'red'::colour, int4range(1, 5), '\\x00ff'::bytea, B'101', '(1,2)'::point"
            })
    void jsonIsWhatToJsonWritesOnAMissAndOnAHit(String values) {
        for (Map<String, String> settings :
                List.of(Map.of("TimeZone", "UTC"), Map.of("TimeZone", "Asia/Kolkata", "IntervalStyle", "iso_8601"))) {
            Question question = new Question("shop", "values (" + values + ")", settings, false);
            Answer miss = Shop.judged(question);
            assertThat(miss.outcome()).isInstanceOf(Outcome.Rows.class);
            assertThat(miss.cacheStatus()).matches(".*(miss|not-tracking).*");
            assertThat(ENDPOINT.awaitHit(question).outcome()).isEqualTo(miss.outcome());
        }
    }

    @Test
    void columnsKeepTheirNamesAndTypesAndRowsTheirOrder() {
        assertThat(Shop.query(
                                "select n, n::varchar(5) n, array[n] \"a b\" from generate_series(1, 2) n order by 1 desc;")
                        .asString())
                .isEqualTo("""
                        {"columns":[{"name":"n","type":"integer"},{"name":"n","type":"character varying"},\
                        {"name":"a b","type":"integer[]"}],"rows":[[2,"2",[2]],[1,"1",[1]]]}""");
        assertThat(Shop.query("select from generate_series(1, 2)").asString())
                .isEqualTo("{\"columns\":[],\"rows\":[[],[]]}");
    }

    @Test
    void theDefaultZoneIsTheSourcesAndFollowsIt() {
        Question question =
                Question.of("select timestamptz '2026-01-01 00:00+00' at").strict(true);
        Outcome oslo = rows("[[\"2026-01-01T01:00:00+01:00\"]]");
        assertThat(ENDPOINT.awaitHit(question).outcome()).isEqualTo(oslo);
        try {
            POSTGRES.execute("alter role app set timezone = 'Asia/Tokyo'");
            assertThat(ENDPOINT.ask(question).outcome()).isEqualTo(rows("[[\"2026-01-01T09:00:00+09:00\"]]"));
        } finally {
            POSTGRES.execute("alter role app reset timezone");
        }
        for (String source : List.of("shop", "tight", "hasty")) {
            assertThat(ENDPOINT.awaitHit(question.to(source)).outcome()).isEqualTo(oslo);
        }
    }

    @Test
    void usersTypesAreNamedAsTheCallersSearchPathFindsThem() {
        Question question = Question.of("select 'red'::public.colour c, array['red'::public.colour] a");
        assertThat(Shop.query(question).asString()).contains("\"type\":\"colour\"", "\"type\":\"colour[]\"");
        assertThat(Shop.query(question.with("search_path", "pg_catalog")).asString())
                .contains("\"type\":\"public.colour\"");
    }

    @Test
    void aReloadOfTheConfigurationDropsResults() {
        Question question = Question.of("select current_setting('geqo_effort')").strict(true);
        assertThat(ENDPOINT.awaitHit(question).outcome()).isEqualTo(rows("[[\"5\"]]"));
        POSTGRES.executeAsSuperuser("alter system set geqo_effort = 6");
        POSTGRES.executeAsSuperuser("select pg_reload_conf()");
        for (String source : List.of("shop", "tight", "hasty")) {
            Patience.until(
                    "the new value is a hit",
                    () -> ENDPOINT.awaitHit(question.to(source)).outcome(),
                    rows("[[\"6\"]]")::equals);
        }
    }

    @Test
    void aFillThatStraddlesAChangeOfDefaultsIsNotKept() throws SQLException {
        POSTGRES.execute("create table straddled as select 1 n");
        POSTGRES.executeAsSuperuser("alter role app set app.tier = 'old'");
        Shop.catchUp();
        Question question =
                Question.of("select current_setting('app.tier') from straddled").strict(true);
        try (Connection holder = POSTGRES.begin()) {
            Sql.execute(holder, "lock table straddled");
            CompletableFuture<Answer> waiting = Shop.askLater(question);
            POSTGRES.awaitRunning("straddled", 1);
            POSTGRES.executeAsSuperuser("alter role app set app.tier = 'new'");
            Shop.catchUp();
            holder.rollback();
            waiting.join();
            assertThat(ENDPOINT.awaitHit(question).outcome()).isEqualTo(rows("[[\"new\"]]"));
        } finally {
            POSTGRES.executeAsSuperuser("alter role app reset app.tier");
            Stream.of("shop", "tight", "hasty")
                    .forEach(source -> ENDPOINT.awaitHit(
                            Question.of("select 1").strict(true).to(source)));
        }
    }

    @Test
    void aFunctionsPlanDoesNotCarryOneTenantsValueToTheNext() {
        POSTGRES.execute("""
                create table tenanted as select generate_series(1, 2) tenant;
                create function tenant() returns int immutable language sql as $$select current_setting('app.tenant')::int$$;
                create function report() returns int stable language plpgsql
                  as 'begin return (select t.tenant from tenanted t where t.tenant = tenant()); end'""");
        for (String tenant : List.of("1", "2")) {
            assertThat(ENDPOINT.awaitHit(
                                    Question.of("select report()").to("tight").with("app.tenant", tenant))
                            .outcome())
                    .isEqualTo(rows("[[" + tenant + "]]"));
        }
    }

    @Test
    void jsonDatesStayIsoUnderAnotherDateStyle() {
        Question question = Question.of(
                        "select date '02/03/2026' d, date '02/03/2026'::text t, timestamp '2026-03-02 10:00' s")
                .with("DateStyle", "German, DMY");
        assertThat(ENDPOINT.awaitHit(question).outcome())
                .isEqualTo(rows("[[\"2026-03-02\",\"02.03.2026\",\"2026-03-02T10:00:00\"]]"));
    }

    @Test
    void theSourceInfersParameters() {
        Response response = Shop.admin().body("""
                        {"source": "shop",
                         "sql": "select $1 + 1.0, $1 is null, $2::int, 'a\\"b' = any($3), $4::jsonb ? 'k', not $5, '$1?'",
                         "params": [12345678901234567890.10, null, ["x", null, "a\\"b"], {"k": 1}, true]}""").post("/v1/query");
        assertThat(response.asString())
                .endsWith("\"rows\":[[12345678901234567891.10,false,null,true,true,false,\"$1?\"]]}");
    }

    @Test
    void aMovingDateAsAParameterIsNotCached() {
        String body = """
                {"source": "shop", "sql": "select $1::timestamp", "params": ["NOW"]}""";
        assertThat(Shop.admin().body(body).post("/v1/query").header("Cache-Status"))
                .contains("detail=time-dependent");
    }

    @Test
    void aConnectionCarriesNothingToTheNextCaller() {
        Question peek = Question.of("""
                select current_setting('app.left', true), current_setting('app.behind', true), current_user,
                  (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid())""").to("tight");
        for (Question careless : List.of(
                Question.of("select 1").with("app.left", "1"),
                Question.of("select set_config('app.behind', '1', false), pg_advisory_lock(77)"))) {
            assertThat(ENDPOINT.ask(careless.to("tight")).outcome()).isInstanceOf(Outcome.Rows.class);
            assertThat(ENDPOINT.ask(peek).outcome()).isEqualTo(rows("[[null,null,\"app\",0]]"));
        }
    }

    @Test
    void exactCsvIsWhatCopyWrites() throws SQLException, IOException {
        String sql = """
                select * from (values (1, 'a,b', 1.50, true, array['x y']), (-2, '', null, null, '{}'),
                  (3, '=1+"1"', 0, false, null), (4, null, -1, true, null)) v("n,", "=t", d, b, a)""";
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        try (Connection connection = POSTGRES.connect()) {
            connection.unwrap(PGConnection.class).getCopyAPI().copyOut("copy (" + sql + ") to stdout csv header", copy);
        }
        assertThat(csv(sql, "text/csv; formulas=keep"))
                .isEqualTo(copy.toString(UTF_8).replace("\n", "\r\n"));
    }

    @Test
    void csvKeepsTextFromBecomingAFormula() {
        assertThat(csv(
                        "select '=A1' \"@x\", '+cmd|x', '-5', '+47 (0) 12', -1.5, E'a\\nb'",
                        "application/json;q=0.5, text/csv"))
                .endsWith("\r\n'=A1,'+cmd|x,-5,+47 (0) 12,-1.5,\"a\nb\"\r\n")
                .startsWith("'@x,");
    }

    private static String csv(String sql, String accept) {
        Response response = Shop.admin()
                .header("Accept", accept)
                .body(Question.of(sql).json())
                .post("/v1/query");
        assertThat(response.contentType()).startsWith("text/csv");
        return response.asString();
    }

    private static Outcome rows(String json) {
        return new Outcome.Rows(json);
    }
}
