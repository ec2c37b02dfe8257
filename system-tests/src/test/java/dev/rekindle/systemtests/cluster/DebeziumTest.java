package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Connector;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.MariaDb;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real MariaDB, and the real connector with the settings that {@code docs/producers.md} asks for. */
class DebeziumTest extends OnCluster {
    private static final String SOURCE = "maria";
    private static final Question JANUARY = Question.of("""
                    SELECT count(*) FROM sales WHERE sold_on BETWEEN '2025-01-01' AND '2025-01-31' AND amount > 10""").to(SOURCE);
    private static final Question UNASSIGNED =
            Question.of("SELECT count(*) FROM sales WHERE store IS NULL").to(SOURCE);
    private static final Question STORES =
            Question.of("SELECT count(*) FROM stores").to(SOURCE);

    private final MariaDb mariaDb = MariaDb.start();
    private final String password = UUID.randomUUID().toString();
    private final Connector connector =
            new Connector(CLUSTER.broker(), SOURCE, """
            database.hostname=127.0.0.1
            database.port=%d
            database.user=debezium
            database.password=%s
            database.include.list=shop
            heartbeat.interval.ms=200
            connect.keep.alive.interval.ms=1000
            enable.time.adjuster=false
            skipped.operations=none
            """.formatted(mariaDb.port(), password));

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        as(FIRST).delete("/v1/catalog/Source/" + SOURCE);
        connector.close();
        mariaDb.close();
    }

    @Test
    void resultsFollowTheConnector() throws IOException {
        mariaDb.execute("""
                CREATE USER debezium IDENTIFIED BY '%s';
                GRANT SELECT, RELOAD, SHOW DATABASES, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO debezium;
                CREATE TABLE sales (id int PRIMARY KEY, sold_on date, amount decimal(9, 2), store int DEFAULT 1);
                CREATE TABLE stores (id int);
                INSERT INTO sales VALUES (1, '2025-01-10', 20, 2)""".formatted(password));
        connector.program().launch();
        define("10m");
        List.of(JANUARY, UNASSIGNED, STORES).forEach(this::awaitHitOfTruth);

        rowsOutsideTheRangeKeepTheResult();
        for (String change : List.of(
                "INSERT INTO sales VALUES (5, '2025-01-31', 10.01, 2)",
                "UPDATE sales SET sold_on = '2025-03-01' WHERE id = 5",
                "DELETE FROM sales WHERE id = 1",
                "CREATE TABLE fresh LIKE sales; INSERT INTO fresh VALUES (1, '2025-01-02', 99, NULL);"
                        + " RENAME TABLE sales TO old, fresh TO sales; DROP TABLE old",
                "TRUNCATE sales")) {
            mariaDb.execute(change);
            awaitHitOfTruth(JANUARY);
        }
        stoppingTheConnectorStopsTheHits();
    }

    /** A sale that the log does not show would give a refill away. The last row shows that the others have been read. */
    private void rowsOutsideTheRangeKeepTheResult() {
        mariaDb.execute("""
                SET sql_log_bin = 0; INSERT INTO sales VALUES (9, '2025-01-11', 20, 2); SET sql_log_bin = 1;
                INSERT INTO sales VALUES (2, '2025-02-01', 20, 2), (3, '2025-01-15', 10, 2);
                UPDATE sales SET amount = 30 WHERE id = 2;
                DELETE FROM sales WHERE id = 3;
                INSERT INTO sales VALUES (4, '2024-12-31', 20, NULL)""");
        awaitHitOfTruth(UNASSIGNED);
        mariaDb.execute("INSERT INTO stores VALUES (1)");
        awaitHitOfTruth(STORES);

        assertThat(FIRST.awaitHit(JANUARY).outcome()).isEqualTo(Counter.rows(1));
        assertThat(truth(JANUARY)).isEqualTo(Counter.rows(2));
    }

    private void stoppingTheConnectorStopsTheHits() throws IOException {
        define("3s");
        mariaDb.execute("INSERT INTO stores VALUES (2)");
        awaitHitOfTruth(STORES);

        connector.program().stop();
        mariaDb.execute("INSERT INTO stores VALUES (3)");

        for (Endpoint node : NODES) {
            Patience.until("hits have stopped", () -> node.ask(STORES).outcome().equals(Counter.rows(3)));
        }
        Patience.until(
                "every node says why",
                () -> NODES.stream()
                        .allMatch(node -> as(node).get("/v1/sources").asString().contains("No heartbeat has come")));
        assertThat(Stream.of(FIRST.ask(STORES), SECOND.ask(STORES))).noneMatch(Answer::isHit);

        connector.program().launch();
        assertThat(FIRST.awaitHit(STORES).outcome()).isEqualTo(Counter.rows(3));
    }

    private void define(String maxLag) throws IOException {
        URI url = URI.create(mariaDb.url());
        Path secret = Files.writeString(
                directory.resolve("password"), url.getUserInfo().substring("app:".length()));
        FIRST.apply("""
                kind: Source
                name: %1$s
                url: mariadb://app@127.0.0.1:%2$d/shop
                password: file:%3$s
                tracking: events
                producers: {debezium: %1$s, maxLag: %4$s}
                """.formatted(SOURCE, mariaDb.port(), secret, maxLag));
    }

    private Outcome truth(Question question) {
        return Counter.rows(
                Integer.parseInt(mariaDb.query(question.sql()).get(0).get(0)));
    }

    private void awaitHitOfTruth(Question question) {
        Outcome truth = truth(question);
        Patience.until(
                "%s is a hit with %s".formatted(question.sql(), truth),
                () -> FIRST.ask(question),
                answer -> answer.isHit() && answer.outcome().equals(truth));
    }
}
