package dev.rekindle.systemtests.rights;

import static dev.rekindle.systemtests.rights.Office.ADMIN;
import static dev.rekindle.systemtests.rights.Office.POSTGRES;
import static dev.rekindle.systemtests.rights.Office.as;
import static dev.rekindle.systemtests.rights.Office.assertProblem;
import static dev.rekindle.systemtests.rights.Office.tryApply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.rekindle.systemtests.Grpc;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Repository;
import dev.rekindle.v1.Argument;
import dev.rekindle.v1.QueryResponse;
import dev.rekindle.v1.SavedQueryRequest;
import io.restassured.response.Response;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedQueriesTest {
    private static final String NORTH = "[[\"north\",3]]";

    @BeforeAll
    static void define() {
        POSTGRES.execute("""
                create table takings(region text, day date, amount int, cost int);
                insert into takings values ('north', '2026-01-01', 1, 0), ('north', '2026-02-01', 2, 0),
                  ('south', '2026-02-01', 40, 0), ('it''s', '2026-02-01', 500, 0)""");
        Office.apply("""
                {kind: User, name: viewer, groups: viewers, attributes: {region: [north, "it's"]}}
                {kind: User, name: watcher, groups: viewers, attributes: {region: north}}
                {kind: User, name: author, groups: viewers, attributes: {region: south}}
                {kind: Folder, name: reports}
                {kind: Query, name: takings, folder: reports, source: shop, sql: "select region, sum(amount) from takings
                  where day >= :since and (:regions is null or region in (:regions)) group by 1 order by 1",
                 parameters: {since: {type: date, default: 2026-01-01}, regions: {type: text, list: true}}}
                {kind: Query, name: ratio, folder: reports, source: shop, sql: "select 6 / :by",
                 parameters: {by: {type: integer, default: 0}}}
                {kind: Query, name: bulk, source: shop, sql: "select repeat('x', 1000) from generate_series(1, :n)",
                 parameters: {n: {type: integer, required: true}}}
                {kind: Dashboard, name: overview, parameters: {regions: {type: text, list: true}},
                 tiles: [{query: takings}, {name: recent, query: takings, values: {since: 2026-02-01}}, {query: ratio},
                  {name: large, query: bulk, values: {n: 700}}, {name: huge, query: bulk, values: {n: 20000}}]}
                {kind: Rule, name: own-takings, source: shop, table: takings, to: {groups: viewers},
                 filter: "region in (:region)", hide: cost}
                {kind: Grant, name: view-reports, on: Folder/reports, to: {users: viewer}, access: read-only}
                {kind: Grant, name: edit-reports, on: Folder/reports, to: {users: author}, access: read-write}
                {kind: Grant, name: author-sql, on: Source/shop, to: {users: author}, access: read-only}
                {kind: Grant, name: watch, on: Dashboard/overview, to: {users: watcher}, access: read-only}
                """);
    }

    @Test
    void aViewerRunsSavedQueriesUnderTheirRulesAndNoFreeSql() {
        Endpoint viewer = ADMIN.as("viewer");
        assertThat(rows(run(viewer, "takings", ""))).isEqualTo("[[\"it's\",500],[\"north\",3]]");
        String body = "{\"params\": {\"regions\": [\"north\", \"south\", \"x') or true --\"]}}";
        Response hit = awaitHit(viewer, "takings", body);
        assertThat(rows(hit)).isEqualTo(NORTH);
        assertThat(as(viewer)
                        .header("If-None-Match", hit.header("ETag"))
                        .body(body)
                        .post("/v1/queries/takings")
                        .statusCode())
                .isEqualTo(304);
        assertThat(as(viewer)
                        .accept("text/csv")
                        .body(body)
                        .post("/v1/queries/takings")
                        .asString())
                .contains("north,3");
        assertThat(rows(run(ADMIN, "takings", body))).isEqualTo("[[\"north\",3],[\"south\",40]]");

        assertProblem(run(viewer, "takings", "{\"params\": {\"since\": \"soon\"}}"), 400, "must be a date");
        assertProblem(run(viewer, "bulk", ""), 404, "There is no Query named");
        assertProblem(run(viewer, "absent", ""), 404, "There is no Query named");
        assertThat(viewer.ask(Question.of("select 1")).outcome()).isEqualTo(new Outcome.Refusal("3D000"));
        assertThat(as(viewer).get("/v1/catalog/Query").asString())
                .contains("takings", "\"default\"")
                .doesNotContain("bulk");
    }

    @Test
    void everyTypeReachesTheSourceAsItself() {
        Office.apply("""
                {kind: Query, name: types, source: shop, sql: "select :a, :b, :c, :d, :e, :f, :g, :h, :i, :j, :k",
                 parameters: {a: {type: text, default: '"a,'}, b: {type: boolean, default: true}, c: {type: integer, default: 1},
                  d: {type: bigint, default: 2}, e: {type: numeric, default: "1.50"}, f: {type: date, default: 2026-01-02},
                  g: {type: time, default: "13:00"}, h: {type: timestamp, default: "2026-01-02 03:04"},
                  i: {type: timestamptz, default: "2026-01-02T03:00+01:00"}, j: {type: interval, default: P1M-2D},
                  k: {type: uuid, list: true, default: 00000000-0000-0000-0000-00000000000A}}}
                """);
        assertThat(rows(run(ADMIN, "types", "{\"settings\": {\"DateStyle\": \"ISO, DMY\"}}")))
                .isEqualTo(
                        "[[\"\\\"a,\",true,1,2,1.50,\"2026-01-02\",\"13:00:00\",\"2026-01-02T03:04:00\","
                                + "\"2026-01-02T02:00:00+00:00\",\"1 mon -2 days\",[\"00000000-0000-0000-0000-00000000000a\"]]]");
    }

    @Test
    void grpcAndTheCommandLineRunThemToo() throws Exception {
        Endpoint viewer = ADMIN.as("viewer");
        SavedQueryRequest request = SavedQueryRequest.newBuilder()
                .setName("takings")
                .putParams("regions", Argument.newBuilder().addValues("north").build())
                .build();
        try (Grpc grpc = new Grpc(viewer)) {
            assertThat(grpc.stub()
                            .runSavedQuery(request)
                            .getRows(0)
                            .getValues(1)
                            .getText())
                    .isEqualTo("3");
            assertThat(grpc.stub().streamSavedQuery(request))
                    .toIterable()
                    .flatMap(QueryResponse::getRowsList)
                    .hasSize(1);
        }
        assertThat(rekindle(viewer, "run", "takings", "regions=north", "regions=south", "since=2026-02-01"))
                .contains("north,2")
                .doesNotContain("south");
        assertThat(rekindle(ADMIN.as("watcher"), "dashboard", "overview")).contains(NORTH);
    }

    @Test
    void aDashboardIsWarmedAndFetchedAsOne() {
        Endpoint watcher = ADMIN.as("watcher");
        String body = "{\"params\": {\"regions\": [\"south\", \"north\"]}}";
        Patience.until(
                "warming finds three tiles cached",
                () -> as(watcher)
                        .body(body)
                        .post("/v1/dashboards/overview/warm")
                        .asString(),
                warmed -> !warmed.contains("\"rows\"") && warmed.split("; hit;", -1).length == 4);

        JsonNode tiles = Json.read(
                        as(watcher).body(body).post("/v1/dashboards/overview").asString())
                .path("tiles");
        assertThat(tiles.findValuesAsText("cacheStatus")).hasSize(3).allMatch(status -> status.contains("; hit;"));
        assertThat(tiles.at("/0/result/rows")).hasToString(NORTH);
        assertThat(tiles.at("/1/result/rows")).hasToString("[[\"north\",2]]");
        assertThat(tiles.at("/2/error/sqlstate").asText()).isEqualTo("22012");
        assertThat(tiles.at("/3/result/rows").size()).isEqualTo(700);
        assertThat(tiles.at("/4/error/code").asText()).isEqualTo("result-too-large");
        assertThat(Json.read(as(watcher)
                                .post("/v1/dashboards/overview/tiles/huge")
                                .asString())
                        .path("rows")
                        .size())
                .isEqualTo(20_000);

        assertProblem(run(watcher, "takings", ""), 404, "There is no Query");
        assertProblem(
                as(watcher).body("{\"params\": {\"since\": \"2020-01-01\"}}").post("/v1/dashboards/overview"),
                400,
                "no parameter named");
    }

    @Test
    void anEditTakesEffectAtOnceAndLeavesOtherResultsCached() {
        Endpoint author = ADMIN.as("author");
        String edited =
                "{kind: Query, name: edited, folder: reports, source: shop, sql: select %d, properties: {cache: %b}}";
        assertProblem(tryApply(author, edited.formatted(1, true)), 200, "created");
        awaitHit(author, "edited", "");
        awaitHit(author, "takings", "");

        assertProblem(tryApply(author, edited.formatted(2, false)), 200, "updated");
        assertThat(rows(run(author, "edited", ""))).isEqualTo("[[2]]");
        assertThat(run(author, "edited", "").header("Cache-Status")).contains("detail=switched-off");
        assertThat(run(author, "takings", "").header("Cache-Status")).contains("; hit;");
        assertProblem(tryApply(ADMIN.as("viewer"), edited.formatted(3, true)), 403, "may not write");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sql     | {kind: Query, source: shop, sql: select absent from takings
            sql     | {kind: Query, source: shop, sql: select pg_terminate_backend(0)
            table   | {kind: Rule, source: shop, table: absent, to: {users: x}, filter: "true"
            filter  | {kind: Rule, source: shop, table: takings, to: {users: x}, filter: "absent = :x"
            filter  | {kind: Rule, source: shop, table: takings, to: {users: x}, filter: "amount"
            masks.cost   | {kind: Rule, source: shop, table: takings, to: {users: x}, masks: {cost: "sum(cost)"}
            masks.absent | {kind: Rule, source: shop, table: takings, to: {users: x}, masks: {absent: "1"}
            hide    | {kind: Rule, source: shop, table: takings, to: {users: x}, hide: absent
            """)
    void whatTheSourceRejectsIsRefusedUnlessItIsADraft(String field, String definition) {
        assertProblem(tryApply(ADMIN, definition + ", name: faulty}"), 422, "\"field\":\"" + field + '"');
        assertProblem(tryApply(ADMIN, definition + ", name: faulty, draft: true}"), 200, "The source cannot run it");
    }

    @Test
    void theCheckDoesNotTellAnAuthorOfHiddenColumns() {
        assertProblem(
                tryApply(
                        ADMIN.as("author"),
                        "{kind: Query, name: spy, folder: reports, source: shop, sql: select cost from takings}"),
                422,
                "does not exist");
    }

    private static Response run(Endpoint caller, String name, String body) {
        return as(caller).body(body).post("/v1/queries/" + name);
    }

    private static Response awaitHit(Endpoint caller, String name, String body) {
        return Patience.until(name + " is a hit", () -> run(caller, name, body), response -> {
            assertProblem(response, 200, "rows");
            return response.header("Cache-Status").contains("; hit;");
        });
    }

    private static String rows(Response response) {
        assertProblem(response, 200, "rows");
        return Json.read(response.asString()).path("rows").toString();
    }

    private static String rekindle(Endpoint caller, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Lists.asList(Repository.file("bin/rekindle").toString(), arguments))
                .redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("REKINDLE_"));
        builder.environment().putAll(Map.of("REKINDLE_URL", caller.url(), "REKINDLE_ADMIN_TOKEN", caller.token()));
        return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
    }
}
