package dev.rekindle.systemtests.oversight;

import static dev.rekindle.systemtests.oversight.Observed.ADMIN;
import static dev.rekindle.systemtests.oversight.Observed.REKINDLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.MariaDb;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MariaDB and DuckDB as a user meets them: defined while running, and read on each protocol, with and without rules. */
class JdbcSourcesTest {
    private static final String SALES = """
            create table Sales (id int, Region varchar(9), amount decimal(6, 2), day date, paid boolean);
            insert into Sales values (1, 'north', 1.50, '2026-01-05', true), (2, 'south', 4.00, '2026-02-05', false)""";

    @Test
    void mariaDb(@TempDir Path directory) throws IOException, SQLException {
        try (MariaDb server = MariaDb.start()) {
            server.execute(SALES);
            Path password = Files.writeString(
                    directory.resolve("password"),
                    URI.create(server.url()).getUserInfo().replace("app:", ""));
            String source = "kind: Source\nname: maria\nurl: mariadb://app@127.0.0.1:%d/shop\npassword: file:%s\n"
                    .formatted(server.port(), password);
            ADMIN.apply(source);
            Patience.until(
                    "the answer names the fix",
                    () -> post(
                                    ADMIN,
                                    "/v1/query",
                                    Question.of("select 1").to("maria").json())
                            .header("Rekindle-Explanation"),
                    text -> text != null && text.contains("Only PostgreSQL can be streamed"));

            use("maria", source, "`", () -> server.execute("update Sales set amount = 2.50 where id = 1"));
        }
    }

    @Test
    void duckDb(@TempDir Path directory) throws SQLException {
        Path file = directory.resolve("shop.duckdb");
        write(file, SALES);

        use("duck", "kind: Source\nname: duck\nurl: duckdb:" + file + "\n", "\"", () -> {
            Path next = directory.resolve("next.duckdb");
            write(next, SALES.replace("1.50", "2.50"));
            Unchecked.run(() -> Files.move(next, file, StandardCopyOption.REPLACE_EXISTING));
        });
    }

    private static void use(String name, String source, String quote, Runnable change) throws SQLException {
        ADMIN.apply(source + """
                stalenessBound: 20s
                tracking: probe
                probes: [{tables: [sales], sql: "select sum(amount) from Sales", every: 1s}]
                """);
        ADMIN.apply("""
                {kind: User, name: %1$s-viewer, attributes: {region: [north]}}
                ---
                {kind: Grant, name: %1$s, on: Source/%1$s, to: {users: [%1$s-viewer]}, access: read-only}
                ---
                {kind: Rule, name: %1$s, source: %1$s, table: sales, to: {users: [%1$s-viewer]}, filter: "region in (:region)"}
                ---
                kind: Query
                name: %1$s
                source: %1$s
                sql: select SUM(%2$samount%2$s) from Sales where day >= :since and (:ids is null or id in (:ids))
                parameters: {since: {type: date, default: 2026-01-01}, ids: {type: integer, list: true}}
                """.formatted(name, quote));
        try {
            assertThatThrownBy(() -> ADMIN.apply(
                            "{kind: Rule, name: typo, source: %1$s, table: sales, to: {users: [%1$s-viewer]}, filter: 'regoin = 1'}"
                                    .formatted(name)))
                    .hasMessageContaining("regoin");
            Endpoint viewer = ADMIN.as(name + "-viewer");
            Question total = Question.of("select sum(amount) from Sales").to(name);

            assertThat(ADMIN.awaitHit(total).outcome()).isEqualTo(new Outcome.Rows("[[5.50]]"));
            assertThat(viewer.awaitHit(total).outcome()).isEqualTo(new Outcome.Rows("[[1.50]]"));
            assertThat(post(ADMIN, "/v1/queries/" + name, "{\"params\": {\"ids\": [2, 3]}}")
                            .asString())
                    .contains("[[4.00]]");
            assertThat(post(
                                    ADMIN,
                                    "/v1/query",
                                    Json.write(Map.of(
                                            "source",
                                            name,
                                            "sql",
                                            "select id from Sales where paid = $1",
                                            "params",
                                            List.of(true))))
                            .asString())
                    .contains("[[1]]");
            assertThat(ADMIN.ask(Question.of("delete from Sales").to(name)).outcome())
                    .isEqualTo(new Outcome.Refusal("25006"));
            readOnThePostgresPort(name, viewer);

            change.run();
            Patience.until(
                    "the probe has seen the change",
                    () -> viewer.ask(total),
                    answer -> answer.isHit() && answer.outcome().equals(new Outcome.Rows("[[2.50]]")));
        } finally {
            List.of("Query", "Rule", "Grant", "Source").forEach(kind -> ADMIN.delete(kind, name));
        }
    }

    /** The driver turns to binary values once it has run a statement five times. */
    private static void readOnThePostgresPort(String name, Endpoint viewer) throws SQLException {
        String url = "jdbc:postgresql://127.0.0.1:%d/%s".formatted(REKINDLE.pgPort(), name);
        try (Connection connection = DriverManager.getConnection(url, name + "-viewer", viewer.token());
                PreparedStatement statement =
                        connection.prepareStatement("select id, amount, day from Sales where id < ?")) {
            for (int round = 0; round < 7; round++) {
                statement.setInt(1, 9);
                try (ResultSet rows = statement.executeQuery()) {
                    assertThat(rows.next()).isTrue();
                    assertThat(List.of(rows.getObject(1), rows.getObject(2), rows.getObject(3)))
                            .containsExactly(1, new BigDecimal("1.50"), Date.valueOf("2026-01-05"));
                    assertThat(rows.next()).isFalse();
                }
            }
        }
    }

    private static void write(Path file, String sql) {
        Unchecked.run(() -> {
            try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file)) {
                Sql.execute(connection, sql);
            }
        });
    }

    private static Response post(Endpoint caller, String path, String body) {
        return RestAssured.given()
                .header("Authorization", "Bearer " + caller.token())
                .contentType("application/json")
                .body(body)
                .post(caller.url() + path);
    }
}
