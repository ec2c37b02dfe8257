package dev.rekindle.systemtests.standalone;

import static dev.rekindle.systemtests.standalone.Shop.ENDPOINT;
import static dev.rekindle.systemtests.standalone.Shop.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rekindle.client.RekindleClient;
import dev.rekindle.client.RekindleClient.Invocation;
import dev.rekindle.client.RekindleClient.Request;
import dev.rekindle.systemtests.ArrowTable;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Unchecked;
import dev.rekindle.v1.BatchRequest;
import dev.rekindle.v1.CacheStatus;
import dev.rekindle.v1.ReadRequest;
import dev.rekindle.v1.ReadResponse;
import dev.rekindle.v1.ResultFormat;
import dev.rekindle.v1.SavedQueryRequest;
import io.restassured.response.Response;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BatchTest {
    private static final String TOTAL = "select sum(amount) from batched";

    @BeforeAll
    static void define() {
        POSTGRES.execute(
                "create table batched as select * from (values ('north', 1.50), ('south', 2.25)) t(region, amount)");
        ENDPOINT.apply("""
                {kind: Query, name: batched-total, source: shop, sql: 'select sum(amount) from batched'}
                ---
                {kind: User, name: batch-viewer}
                ---
                {kind: User, name: batch-rationed}
                ---
                {kind: Grant, name: batch-shop, on: Source/shop, to: {users: [batch-viewer, batch-rationed]}, access: read-only}
                ---
                {kind: Rule, name: batch-north, source: shop, table: public.batched, to: {users: [batch-viewer]}, filter: "region = 'north'"}
                ---
                {kind: Limit, name: batch-two, to: {users: [batch-viewer]}, concurrency: 2}
                ---
                {kind: Limit, name: batch-rate, to: {users: [batch-rationed]}, rate: 3, per: 1h}
                """);
        Shop.catchUp();
        ENDPOINT.awaitHit(Question.of(TOTAL));
    }

    @Test
    void itsReplyIsNotToBeStored() {
        Shop.admin()
                .body("{\"queries\": [%s]}".formatted(Question.of(TOTAL).json()))
                .post("/v1/batch")
                .then()
                .statusCode(200)
                .header("Cache-Control", "no-store");
    }

    @Test
    void eachQueryHasItsOwnStatusOrError() throws Exception {
        List<JsonNode> results = Calls.client(ENDPOINT)
                .batch(List.of(
                        new Request("shop", TOTAL),
                        new Request("shop", "select 1 / 0"),
                        new Invocation("batched-total", Map.of()),
                        new Invocation("no-such-query", Map.of()),
                        new Request("shop", "select random() < 2, repeat('x', 1500000)"),
                        new Request("shop", "select md5(n::text) from generate_series(1, 200000) n")));

        assertThat(results.get(0).path("cacheStatus").asText()).contains("; hit");
        assertThat(results.get(0).at("/result/rows").toString()).isEqualTo("[[3.75]]");
        assertThat(results.get(1).at("/error/sqlstate").asText()).isEqualTo("22012");
        assertThat(results.get(2).get("result")).isEqualTo(results.get(0).get("result"));
        assertThat(results.get(3).at("/error/status").asInt()).isEqualTo(404);
        assertThat(results.get(4).path("explanation").asText()).contains("random()");
        assertThat(results.get(4).at("/result/rows/0/1").asText()).hasSize(1_500_000);
        assertThat(results.get(5).at("/error/code").asText()).isEqualTo("result-too-large");
    }

    @Test
    void leavesOutAResultThatTheCallerHas() {
        String etag = Calls.header(
                Calls.post(ENDPOINT, "/v1/query", Question.of(TOTAL).json()), "ETag");
        JsonNode results = Json.read(batch(List.of(
                                Map.of("source", "shop", "sql", TOTAL, "etag", etag),
                                Map.of("source", "shop", "sql", TOTAL, "etag", "\"old\"")))
                        .asString())
                .get("results");
        assertThat(results.get(0).path("notModified").asBoolean()).isTrue();
        assertThat(results.get(0).has("result")).isFalse();
        assertThat(results.get(1).path("etag").asText()).isEqualTo(etag);
        assertThat(results.get(1).has("result")).isTrue();
    }

    @Test
    void runsItsMissesAtOnce() throws Exception {
        POSTGRES.execute("create table batch_gate as select 1 n");
        List<Request> queries = IntStream.range(0, 4)
                .mapToObj(i -> new Request("shop", "select n + %d from batch_gate, pg_sleep(2)".formatted(i)))
                .toList();
        var results = CompletableFuture.supplyAsync(
                () -> Unchecked.get(() -> Calls.client(ENDPOINT).batch(queries)));
        POSTGRES.awaitRunning("batch_gate", 4);
        assertThat(results.get())
                .map(result -> result.at("/result/rows/0/0").asInt())
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void rulesAndLimitsApplyToEachQuery() throws Exception {
        List<Request> ten = IntStream.range(0, 10)
                .mapToObj(i -> new Request("shop", "select sum(amount), %d from batched".formatted(i)))
                .toList();
        RekindleClient viewer = Calls.client(ENDPOINT.as("batch-viewer"));
        assertThat(viewer.batch(ten))
                .map(result -> result.at("/result/rows/0/0").asText())
                .containsOnly("1.50");
        assertThat(viewer.batch(List.of(new Invocation("batched-total", Map.of())))
                        .get(0)
                        .at("/error/code")
                        .asText())
                .isEqualTo("not-found");

        assertThat(Calls.client(ENDPOINT.as("batch-rationed")).batch(ten))
                .filteredOn(result -> result.at("/error/code").asText().equals("rate-limited"))
                .hasSize(7);
    }

    @Test
    void isBoundedInCountAndSize() throws Exception {
        Map<String, String> one = Map.of("source", "shop", "sql", TOTAL);
        assertThat(Json.read(batch(Collections.nCopies(100, one)).asString()).findValues("result"))
                .hasSize(100);
        Shop.assertProblem(batch(Collections.nCopies(101, one)), 413, "request-too-large", "100");
        Shop.assertProblem(batch(List.of()), 400, "invalid-request", "from 1");
        Shop.assertProblem(batch(List.of(one, Map.of("query", "x", "sql", "y"))), 400, "invalid-request", "queries[1]");

        // The limit is 8 MiB on this heap.
        assertThat(Calls.client(ENDPOINT)
                        .batch(Collections.nCopies(7, new Request("shop", "select repeat('x', 1500000)"))))
                .filteredOn(result -> result.at("/error/code").asText().equals("result-too-large"))
                .hasSize(2);
    }

    @Test
    void answersOverGrpc() {
        ReadRequest total =
                ReadRequest.newBuilder().setQuery(Calls.request(TOTAL)).build();
        List<ReadResponse> results = Calls.grpc(ENDPOINT)
                .batch(BatchRequest.newBuilder()
                        .addQueries(total)
                        .addQueries(ReadRequest.newBuilder().setQuery(Calls.request("select 1 / 0")))
                        .addQueries(ReadRequest.newBuilder()
                                .setSaved(SavedQueryRequest.newBuilder()
                                        .setName("batched-total")
                                        .setFormat(ResultFormat.RESULT_FORMAT_ARROW)))
                        .build())
                .getResultsList();
        assertThat(results.get(0).getResult().getStatus().getOutcome()).isEqualTo(CacheStatus.Outcome.HIT);
        assertThat(results.get(0).getResult().getRows(0).getValues(0).getText()).isEqualTo("3.75");
        assertThat(results.get(1).getFailure().getSqlstate()).isEqualTo("22012");
        assertThat(ArrowTable.read(results.get(2).getResult().getArrow().toByteArray())
                        .rows())
                .containsExactly(List.of("3.75"));

        ReadResponse again = Calls.grpc(ENDPOINT)
                .batch(BatchRequest.newBuilder()
                        .addQueries(total.toBuilder().setEtag(results.get(0).getEtag()))
                        .build())
                .getResults(0);
        assertThat(again.getNotModified()).isTrue();
        assertThat(again.getResult().getRowsCount()).isZero();
    }

    private static Response batch(List<Map<String, String>> queries) {
        return Shop.admin().body(Json.write(Map.of("queries", queries))).post("/v1/batch");
    }
}
