package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Unchecked;
import org.junit.jupiter.api.Test;

/** A dataset in a directory that the services share. */
class DatasetsTest extends OnCluster {
    @Test
    void anUploadCrossesNodesAndItsPublishDropsOnlyWhatItTouches() {
        define("spread", "30s");
        Question early =
                Question.of("select sum(amount) from sales where id < 10").to("spread");
        Question late =
                Question.of("select sum(amount) from sales where id >= 10").to("spread");
        String id = open(FIRST, "spread");
        send(SECOND, id, "2", "10,5\n");
        send(FIRST, id, "1", "1,1\n2,2\n");
        send(FIRST, id, "2", "10,5\n");
        as(SECOND).post("/v1/uploads/" + id + "/publish").then().statusCode(200).body("tables.sales.rows", equalTo(3));
        for (Endpoint node : NODES) {
            assertThat(node.awaitHit(early.strict(true)).outcome()).isEqualTo(new Outcome.Rows("[[3]]"));
            assertThat(node.awaitHit(late.strict(true)).outcome()).isEqualTo(new Outcome.Rows("[[5]]"));
        }

        for (int amount = 6; amount < 10; amount++) {
            upsert(FIRST, "spread", "10," + amount + "\n");

            assertThat(SECOND.ask(late.strict(true)).outcome()).isEqualTo(new Outcome.Rows("[[" + amount + "]]"));
            assertThat(SECOND.ask(early.strict(true)).isHit()).isTrue();
        }
        FIRST.delete("Dataset", "spread");
    }

    @Test
    void aPublishThatNobodyHearsOfIsNotMissed() {
        define("unheard", "2s");
        Question total = Question.of("select sum(amount) from sales").to("unheard");
        upsert(FIRST, "unheard", "1,1\n");
        SECOND.awaitHit(total.strict(true));

        CLUSTER.invalidation().program().pause();
        upsert(FIRST, "unheard", "1,2\n");
        Unchecked.sleep(Cluster.BOUND);

        assertThat(SECOND.ask(total).outcome()).isEqualTo(new Outcome.Rows("[[2]]"));
        CLUSTER.invalidation().program().resume();
        assertThat(SECOND.awaitHit(total).outcome()).isEqualTo(new Outcome.Rows("[[2]]"));
        FIRST.delete("Dataset", "unheard");
    }

    private static void define(String name, String bound) {
        FIRST.apply(
                "{kind: Dataset, name: %s, stalenessBound: %s, tables: {sales: {columns: {id: int, amount: int}, key: id}}}"
                        .formatted(name, bound));
    }

    private static String open(Endpoint node, String dataset) {
        return as(node).body("{\"mode\": \"upsert\"}")
                .post("/v1/datasets/" + dataset + "/uploads")
                .then()
                .statusCode(201)
                .extract()
                .path("id");
    }

    private static void send(Endpoint node, String id, String chunk, String rows) {
        as(node).contentType("text/csv")
                .body("id,amount\n" + rows)
                .put("/v1/uploads/" + id + "/tables/sales/chunks/" + chunk)
                .then()
                .statusCode(200);
    }

    private static void upsert(Endpoint node, String dataset, String rows) {
        String id = open(node, dataset);
        send(node, id, "1", rows);
        as(node).post("/v1/uploads/" + id + "/publish").then().statusCode(200);
    }
}
