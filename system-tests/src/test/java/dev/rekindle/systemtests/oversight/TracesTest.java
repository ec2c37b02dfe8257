package dev.rekindle.systemtests.oversight;

import static dev.rekindle.systemtests.oversight.Observed.ADMIN;
import static dev.rekindle.systemtests.oversight.Observed.COLLECTOR;
import static dev.rekindle.systemtests.oversight.Observed.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import io.restassured.RestAssured;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class TracesTest {
    @Test
    void aRequestIsFollowedToTheSourceWithoutItsText() {
        String trace = UUID.randomUUID().toString().replace("-", "");
        RestAssured.given()
                .baseUri(ADMIN.url())
                .header("Authorization", "Bearer " + ADMIN.token())
                .header("traceparent", "00-" + trace + "-00000000000000aa-01")
                .body(Question.of("select 'classified'::int").json())
                .post("/v1/query")
                .then()
                .statusCode(400);

        awaitChain(span -> span.trace().equals(trace), "source query", "read", "POST");
        assertThat(COLLECTOR.spans())
                .noneMatch(span ->
                        span.text().contains("classified") || span.text().contains(ADMIN.token()));
    }

    @Test
    void aCommitIsFollowedToItsInvalidation() {
        POSTGRES.execute("create table traced (n int)");
        ADMIN.awaitHit(Question.of("select count(*) from traced"));
        POSTGRES.execute("insert into traced values (1)");

        awaitChain(
                span -> span.text().contains("rekindle.drops"),
                "process dev.rekindle.verdicts",
                "process dev.rekindle.committed");
    }

    /** Waits for a span with these names, from its own up through its parents'. */
    private static void awaitChain(Predicate<Collector.Span> chosen, String... names) {
        Patience.until(
                "there is a chain " + List.of(names),
                () -> COLLECTOR.spans().stream()
                        .filter(chosen)
                        .map(TracesTest::chain)
                        .distinct()
                        .toList(),
                chains -> chains.stream().anyMatch(chain -> chain.startsWith(String.join(" < ", names))));
    }

    private static String chain(Collector.Span span) {
        return span.name()
                + COLLECTOR.spans().stream()
                        .filter(other -> other.id().equals(span.parent()))
                        .findFirst()
                        .map(parent -> " < " + chain(parent))
                        .orElse("");
    }
}
