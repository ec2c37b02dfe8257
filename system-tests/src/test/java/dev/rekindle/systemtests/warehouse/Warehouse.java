package dev.rekindle.systemtests.warehouse;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Standalone;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;

/**
 * One standalone Rekindle that warms and audits, shared by the tests of this package and stopped with the JVM. The one
 * database is three sources: {@code shop} streams with {@code test_decoding}, {@code published} with {@code pgoutput}, and
 * {@code replica} runs its queries on a standby that replays each commit a little late.
 */
final class Warehouse {
    static final Duration BOUND = Duration.ofSeconds(2);
    static final Postgres POSTGRES = Postgres.start("deadlock_timeout = 1h", "recovery_min_apply_delay = 150ms");
    static final Postgres STANDBY = POSTGRES.standby();
    static final Standalone REKINDLE;
    static final Endpoint ENDPOINT;

    static {
        POSTGRES.execute("create publication marts");
        REKINDLE = Standalone.start(
                POSTGRES.url(),
                Map.of("REKINDLE_AUDITING_ENABLED", "true"),
                "--set=rekindle.auditing.interval=100ms",
                "--source=published=" + POSTGRES.url(),
                "--set=rekindle.sources.published.publication=marts",
                "--source=replica=" + STANDBY.url(),
                "--set=rekindle.sources.replica.capture-url=" + POSTGRES.url());
        ENDPOINT = REKINDLE.endpoint();
    }

    private Warehouse() {}

    /** To the PostgreSQL port. */
    static Connection connect(String source) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:%d/%s".formatted(REKINDLE.pgPort(), source), "admin", ENDPOINT.token());
    }

    static Response query(Question question) {
        return RestAssured.given()
                .baseUri(ENDPOINT.url())
                .contentType("application/json")
                .header("Authorization", "Bearer " + ENDPOINT.token())
                .body(question.json())
                .post("/v1/query");
    }
}
