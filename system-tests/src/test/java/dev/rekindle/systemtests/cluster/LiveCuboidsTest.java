package dev.rekindle.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.empty;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Oracle;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Cuboids at the default settings, with the matcher in another process. */
class LiveCuboidsTest extends OnCluster {
    private static final String MARKER = "a-stall-of-its-own";

    private int questions;

    @Test
    void eachNodeFollowsTheStreamUntilTheTableIsPurged() {
        POSTGRES.execute("""
                create table takings as select 'stall ' || i % 20 stall, i % 97 amount from generate_series(1, 150000) i;
                alter table takings replica identity full; analyze takings""");
        for (Endpoint node : NODES) {
            Patience.until("it has a cuboid", () -> ask(node), answer -> answer.has("detail=derived"));
        }
        POSTGRES.execute("""
                insert into takings values ('%1$s', 5), ('%1$s', 5);
                delete from takings where ctid = (select min(ctid) from takings)""".formatted(MARKER));
        for (Endpoint node : NODES) {
            assertThat(ask(node).cacheStatus()).contains("detail=derived");
        }
        assertThat(rulingsHoldTheMarker()).isTrue();

        as(FIRST)
                .body(Map.of("source", Cluster.LENIENT_SOURCE, "tables", List.of("public.takings")))
                .post("/v1/purge")
                .then()
                .statusCode(204);

        assertThat(rulingsHoldTheMarker()).isFalse();
        NODES.forEach(node ->
                as(node).get("/v1/cuboids").then().body("cuboids.findAll { it.fact == 'public.takings' }", empty()));
    }

    /** Asks something new, and has PostgreSQL judge the answer. */
    private Answer ask(Endpoint node) {
        Question question = Question.of(
                        "select stall, avg(amount) from takings where stall <> '%d' group by 1 order by 1"
                                .formatted(questions++))
                .to(Cluster.LENIENT_SOURCE)
                .strict(true);
        Answer answer = node.ask(question);
        assertThat(answer.outcome()).isEqualTo(Oracle.ask(POSTGRES, question));
        return answer;
    }

    private static boolean rulingsHoldTheMarker() {
        return CLUSTER.broker().latest("rekindle.invalidations", 2_000).stream()
                .anyMatch(record -> new String(record.value(), UTF_8).contains(MARKER));
    }
}
