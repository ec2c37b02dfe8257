package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.startsWith;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Question;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The life of a result, seen from both nodes. */
class CachingTest extends OnCluster {
    private static final String MISS = "Rekindle; fwd=miss; key=";
    private static final String HIT = "Rekindle; hit; key=";

    private final Counter counter = Counter.create(POSTGRES, "cached");
    private final Question question = counter.lenientQuestion();

    @Test
    void oneNodesMissIsAHitOnBoth() {
        query(FIRST, question).header("Cache-Status", startsWith(MISS)).body("rows[0][0]", equalTo(0));

        for (Endpoint node : NODES) {
            awaitHitWithoutAMiss(node, 0);
            query(node, question).header("Cache-Status", startsWith(HIT)).body("rows[0][0]", equalTo(0));
        }
        assertThat(counter.sourceQueries()).isEqualTo(1);
    }

    @Test
    void aResultInDemandIsWarmAgainBeforeAnyoneAsks() {
        NODES.forEach(node -> node.awaitHit(question));
        POSTGRES.execute(counter.increment());

        Patience.until("the loader has run the query", counter::sourceQueries, queries -> queries > 1);
        for (Endpoint node : NODES) {
            awaitHitWithoutAMiss(node, 1);
            query(node, question).header("Cache-Status", startsWith(HIT)).body("rows[0][0]", equalTo(1));
        }
        assertThat(counter.sourceQueries()).isEqualTo(2);
    }

    @Test
    void aCommitLeavesOtherTablesResultsAlone() {
        Counter other = Counter.create(POSTGRES, "other");
        NODES.forEach(node -> node.awaitHit(question));

        POSTGRES.execute(other.increment());

        for (Endpoint node : NODES) {
            query(node, question.strict(true))
                    .header("Cache-Status", startsWith(HIT))
                    .body("rows[0][0]", equalTo(0));
        }
        assertThat(counter.sourceQueries()).isEqualTo(1);
    }

    @Test
    void aStrictReadSeesTheCallersOwnWriteOnEitherNode() {
        for (int written = 1; written <= 20; written++) {
            Endpoint node = NODES.get(written % NODES.size());
            query(node, question.strict(true)).body("rows[0][0]", equalTo(written - 1));
            node.awaitHit(question.strict(true));

            POSTGRES.execute(counter.increment());

            query(node, question.strict(true)).body("rows[0][0]", equalTo(written));
        }
    }

    @Test
    void invalidatingATableOnOneNodeReachesTheOther() {
        NODES.forEach(node -> node.awaitHit(question));

        as(FIRST)
                .body(Map.of("source", Cluster.LENIENT_SOURCE, "tables", List.of(counter.table())))
                .post("/v1/invalidate")
                .then()
                .statusCode(204);

        Patience.until(
                "the result has been filled again", () -> SECOND.ask(question).isHit() && counter.sourceQueries() > 1);
        query(SECOND, question).header("Cache-Status", startsWith(HIT)).body("rows[0][0]", equalTo(0));
    }

    @Test
    void aRestartedNodeServesTheResultsThatTheClusterHolds() {
        NODES.forEach(node -> node.awaitHit(question));
        Program second = CLUSTER.cacheNodes().get(1).program();

        second.stop();
        query(FIRST, question).header("Cache-Status", startsWith(HIT));
        healCluster();

        query(SECOND, question).header("Cache-Status", startsWith(HIT)).body("rows[0][0]", equalTo(0));
        assertThat(counter.sourceQueries()).isEqualTo(1);
    }

    /** Until the matcher's verdict reaches a node, its readers share the fill instead of hitting. */
    private void awaitHitWithoutAMiss(Endpoint node, int value) {
        Patience.until("%s serves %d from the cache".formatted(node.url(), value), () -> {
            Answer answer = node.ask(question);
            assertThat(answer).matches(served -> served.isHit() || served.has("collapsed"), "a hit or a shared fill");
            return answer.isHit() && answer.outcome().equals(Counter.rows(value));
        });
    }
}
