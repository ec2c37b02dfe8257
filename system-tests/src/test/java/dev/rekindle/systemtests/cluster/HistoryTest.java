package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Patience;
import io.restassured.path.json.JsonPath;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest extends OnCluster {
    @TempDir
    Path directory;

    @Test
    void readsOnEveryNodeAreCountedOnceThroughAnOutageAndShownOnlyToThoseEntitled() {
        POSTGRES.execute("CREATE TABLE noted AS SELECT 1 AS n");
        try (OwnSource source = new OwnSource(directory)) {
            source.define();
            FIRST.apply("""
                    {kind: User, name: noted-a, groups: [noted]}
                    ---
                    {kind: User, name: noted-b, groups: [noted]}
                    ---
                    {kind: Grant, name: noted, on: Source/%s, to: {groups: noted}, access: read-only}""".formatted(source.name));
            Endpoint first = FIRST.as("noted-a");
            Endpoint second = SECOND.as("noted-b");
            NODES.forEach(node -> node.awaitHit(source.ask("SELECT 1")));
            first.ask(source.ask("SELECT n FROM noted /* of a */"));
            awaitReads(source, 1);

            CLUSTER.loader().program().kill();
            IntStream.range(0, 5).forEach(n -> second.ask(source.ask("select n from noted")));
            FIRST.ask(source.ask("SELECT random()"));
            POSTGRES.execute("INSERT INTO noted VALUES (2)");
            first.ask(source.ask("SELECT n FROM noted").strict(true));
            CLUSTER.loader().program().start();

            awaitReads(source, 7);
            JsonPath advice = Patience.until(
                    "the drop is counted",
                    () -> as(FIRST).get("/v1/advice?source=" + source.name).jsonPath(),
                    found -> found.getList("sources[0].tables.table").contains("public.noted"));
            assertThat(advice.getDouble("sources[0].savedSeconds")).isPositive();
            assertThat(advice.getString("sources[0].uncached.find { it.reason == 'volatile-function' }.explanation"))
                    .contains("random");
            JsonPath own = history(second, source);
            assertThat(own.getList("queries.sql")).containsExactly("SELECT n FROM noted");
            assertThat(own.getList("queries.reads")).containsExactly(5);
            assertThat(own.prettify()).doesNotContain("noted-a", "hits");
            as(second).get("/v1/history?user=noted-a").then().statusCode(403);
            as(second).get("/v1/advice").then().statusCode(403);
            as(second).body("{}").post("/v1/history/import").then().statusCode(403);

            FIRST.delete("User", "noted-a");
            assertThat(history(FIRST, source).prettify()).contains("noted-b").doesNotContain("noted-a");
            as(FIRST)
                    .body(Map.of("source", source.name, "tables", List.of("noted")))
                    .post("/v1/purge")
                    .then()
                    .statusCode(204);
            assertThat(stored("from noted")).isZero();
            FIRST.delete("Grant", "noted");
        }
    }

    @Test
    void whatIsNeverStoredIsCountedButNotKeptWhetherReadOrImported() {
        POSTGRES.execute("CREATE TABLE guarded (ward text, code text)");
        try (OwnSource source = new OwnSource(directory)) {
            source.define("neverStore: [{table: guarded, columns: code}]");
            String secret = "SELECT ward FROM guarded WHERE code = 'hush'";
            FIRST.awaitHit(source.ask("SELECT 1"));
            FIRST.ask(source.ask(secret));
            JsonPath imported = as(FIRST)
                    .body(Map.of(
                            "source",
                            source.name,
                            "queries",
                            List.of(Map.of("sql", secret), Map.of("sql", "SELECT 'open', ward FROM guarded"))))
                    .post("/v1/history/import")
                    .jsonPath();

            assertThat(imported.getList("results.reason")).containsExactly("never-stored", null);
            Patience.until(
                    "the read is counted",
                    () -> as(FIRST)
                            .get("/v1/advice?source=" + source.name)
                            .asString()
                            .contains("\"never-stored\":1"));
            assertThat(stored("hush")).isZero();
            assertThat(stored("open'', ward")).isEqualTo(1);
        }
        assertThat(stored("open'', ward")).isZero();
    }

    private static void awaitReads(OwnSource source, int count) {
        Patience.until(
                "the history has %d reads".formatted(count),
                () -> history(FIRST, source).getList("queries.findAll { it.sql.contains('noted') }.reads"),
                List.of(count)::equals);
    }

    private static JsonPath history(Endpoint viewer, OwnSource source) {
        return as(viewer).get("/v1/history?source=" + source.name).jsonPath();
    }

    private static long stored(String text) {
        return CLUSTER.repository()
                .number("SELECT count(*) FROM rekindle_history WHERE document ILIKE '%" + text + "%'");
    }
}
