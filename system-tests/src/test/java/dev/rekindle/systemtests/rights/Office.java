package dev.rekindle.systemtests.rights;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.PgBouncer;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Standalone;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.util.Map;

/**
 * One standalone Rekindle and its database, shared by the tests of this package and stopped with the JVM. The source
 * {@code pooled} is the same database through PgBouncer. Warming is off, so that every source query is a reader's.
 */
final class Office {
    static final Postgres POSTGRES = Postgres.start();
    static final PgBouncer BOUNCER = PgBouncer.before(POSTGRES);
    static final Standalone REKINDLE = Standalone.start(
            POSTGRES.url(),
            Map.of("REKINDLE_WARMING_ENABLED", "false"),
            "--set=rekindle.sources.shop.staleness-bound=30s",
            "--source=pooled=" + BOUNCER.url(),
            "--set=rekindle.sources.pooled.staleness-bound=30s",
            "--set=rekindle.sources.pooled.capture-url=" + POSTGRES.url());
    static final Endpoint ADMIN = REKINDLE.endpoint();

    private Office() {}

    /** Each line that opens with a brace starts a definition. */
    static void apply(String lines) {
        ADMIN.apply(documents(lines));
    }

    static Response tryApply(Endpoint author, String lines) {
        return as(author).body(documents(lines)).post("/v1/apply");
    }

    static RequestSpecification as(Endpoint caller) {
        return RestAssured.given()
                .baseUri(caller.url())
                .contentType("application/json")
                .header("Authorization", "Bearer " + caller.token());
    }

    static Outcome rows(String json) {
        return new Outcome.Rows(json);
    }

    static void assertProblem(Response response, int status, String detail) {
        assertThat(response.statusCode()).as(response.asString()).isEqualTo(status);
        assertThat(response.asString()).contains(detail);
    }

    private static String documents(String lines) {
        return lines.replace("\n{", "\n---\n{");
    }
}
