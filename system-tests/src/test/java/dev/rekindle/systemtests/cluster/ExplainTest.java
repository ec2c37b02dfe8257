package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.matchesPattern;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.nullValue;
import static org.hamcrest.Matchers.startsWith;

import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import io.restassured.response.ValidatableResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which changes keep a result, and what each node can say of those that do not. */
class ExplainTest extends OnCluster {
    @Test
    void aQueryIsExplainedWithoutBeingRun() {
        create("unasked");

        explain(FIRST, totalOfStoreOne("unasked"))
                .body("cached", equalTo(false))
                .body("reason", nullValue())
                .body("footprint.reads.table", contains("public.unasked"))
                .body("footprint.reads[0].columns", contains("amount", "store"))
                .body("footprint.reads[0].rows", equalTo("store in {1}"))
                .body("lastDrop", nullValue());
        explain(FIRST, ask("select random() from unasked"))
                .body("reason", equalTo("volatile-function"))
                .body("explanation", containsString("random"))
                .body("footprint", nullValue());
        assertThat(POSTGRES.calls("from unasked")).isZero();
        as(FIRST)
                .body(ask("select * from nowhere").json())
                .post("/v1/explain")
                .then()
                .statusCode(400)
                .body("sqlstate", equalTo("42P01"));
    }

    @Test
    void everyNodeKnowsWhatLastDroppedAResult() {
        create("dropped");
        Question question = totalOfStoreOne("dropped");
        FIRST.awaitHit(question);
        SECOND.awaitHit(question);
        explain(SECOND, question).body("cached", equalTo(true));

        String transaction = POSTGRES.query(
                        "insert into dropped values (3, 1, 987654321) returning pg_current_xact_id()")
                .get(0)
                .get(0);

        for (Endpoint node : NODES) {
            query(node, question.strict(true)).body("rows[0][0]", equalTo(987654331));
            explain(node, question)
                    .body("lastDrop.kind", equalTo("insert"))
                    .body("lastDrop.table", equalTo("public.dropped"))
                    .body("lastDrop.transaction.toString()", equalTo(transaction))
                    .body("lastDrop.position", matchesPattern("\\p{XDigit}+/\\p{XDigit}+"))
                    .body(not(containsString("987654321")));
        }
    }

    @Test
    void theSuggestedFixKeepsWhatAnUpdateUsedToDrop() {
        String table = "\"Old \"\"rows\"\"\"";
        create(table);
        Question question = totalOfStoreOne(table);
        FIRST.awaitHit(question);
        POSTGRES.execute("update " + table + " set amount = 21 where id = 2");

        List<Map<String, Object>> wanted = Patience.until(
                "the table is listed",
                () -> as(SECOND)
                        .get("/v1/sources")
                        .jsonPath()
                        .param("source", Cluster.LENIENT_SOURCE)
                        .getList("sources.find { it.name == source }.oldRowsWanted.findAll { it.table =~ /Old / }"),
                tables -> !tables.isEmpty());
        assertThat(wanted.get(0)).containsEntry("drops", 1);
        POSTGRES.execute(String.valueOf(wanted.get(0).get("fix")));

        assertKept(question, "from \"Old ", "update " + table + " set amount = 22 where id = 2", 10);
    }

    @Test
    void aBulkLoadKeepsWhatLiesOutsideItsRanges() {
        create("loaded");
        Question question = totalOfStoreOne("loaded");

        assertKept(question, "from loaded", "insert into loaded select n, n, 1 from generate_series(3, 20000) n", 10);

        POSTGRES.execute("insert into loaded select -n, n, 1 from generate_series(1, 20000) n");
        query(FIRST, question.strict(true)).body("rows[0][0]", equalTo(11));
        explain(FIRST, question).body("lastDrop.kind", equalTo("bulk"));
    }

    private static void assertKept(Question question, String statement, String write, int total) {
        FIRST.awaitHit(question.strict(true));
        long calls = POSTGRES.calls(statement);

        POSTGRES.execute(write);

        query(FIRST, question.strict(true))
                .header("Cache-Status", startsWith("Rekindle; hit"))
                .body("rows[0][0]", equalTo(total));
        assertThat(POSTGRES.calls(statement)).isPositive().isEqualTo(calls);
    }

    private static void create(String table) {
        POSTGRES.execute("""
                create table %1$s (id int primary key, store int, amount int);
                insert into %1$s values (1, 1, 10), (2, 2, 20)""".formatted(table));
    }

    private static Question totalOfStoreOne(String table) {
        return ask("select sum(amount) from " + table + " where store = 1");
    }

    private static Question ask(String sql) {
        return Question.of(sql).to(Cluster.LENIENT_SOURCE);
    }

    private static ValidatableResponse explain(Endpoint node, Question question) {
        return as(node).body(question.json()).post("/v1/explain").then().statusCode(200);
    }
}
