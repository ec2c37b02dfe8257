package dev.rekindle.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Log;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import io.restassured.response.ValidatableResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivacyTest extends OnCluster {
    private static final List<String> TOPICS =
            List.of("changes", "tickets", "invalidations", "queries", "announcements", "dead-letters", "catalog");

    @TempDir
    Path directory = Path.of("");

    private final String marker = "marker" + UUID.randomUUID();

    @Test
    void aListedColumnReachesNoTopicLogOrStoreWhileItsNeighboursAreCached() {
        POSTGRES.execute("""
                CREATE TABLE patients (code text PRIMARY KEY, ward text); ALTER TABLE patients REPLICA IDENTITY FULL;
                CREATE TABLE visits (code text, cost int);
                INSERT INTO patients VALUES ('%1$s', 'east'); INSERT INTO visits VALUES ('x', 1)""".formatted(marker));
        try (OwnSource source = new OwnSource(directory)) {
            source.define("neverStore: [{table: public.patients, columns: [code]}]");
            Question allowed = source.ask("SELECT count(*) FROM patients WHERE ward = 'east'");
            NODES.forEach(node -> node.awaitHit(allowed));
            for (String sql : List.of(
                    "SELECT ward FROM patients WHERE code = '%s'".formatted(marker),
                    "SELECT sum(cost) FROM visits JOIN patients USING (code) WHERE ward = 'east'",
                    "TABLE patients")) {
                for (Endpoint node : List.of(FIRST, SECOND, FIRST)) {
                    assertThat(node.ask(source.ask(sql)).cacheStatus()).as(sql).contains("detail=never-stored");
                }
            }
            query(as(SECOND).header("Cache-Control", "max-stale"), source.ask("TABLE patients"))
                    .body(containsString(marker))
                    .header("Cache-Status", containsString("never-stored"))
                    .header("Cache-Control", "no-store");

            String witness = "witness" + UUID.randomUUID();
            POSTGRES.execute("UPDATE patients SET code = code || '!', ward = '%s'".formatted(witness));
            POSTGRES.execute("INSERT INTO patients SELECT '%s' || n, 'w' || n FROM generate_series(1, 20000) n"
                    .formatted(marker));
            POSTGRES.execute("DELETE FROM patients");
            assertThat(FIRST.ask(allowed.strict(true)).outcome()).isEqualTo(Counter.rows(0));
            Question last = source.ask("SELECT count(*) FROM patients WHERE ward = '%s'".formatted(witness));
            NODES.forEach(node -> node.awaitHit(last));

            Patience.until(
                    "what may be stored has been",
                    () -> topicsHolding(witness).containsAll(List.of("changes", "tickets", "queries")));
            assertThat(topicsHolding(marker)).isEmpty();
            Log.all().forEach(log -> assertThat(log.text()).doesNotContain(marker));
        }
    }

    @Test
    void aViewerUnderRulesIsCachedUnlessTheQueryOrARuleReadsAListedColumn() {
        POSTGRES.execute("CREATE TABLE members AS SELECT 'north' AS region, '%s' AS card".formatted(marker));
        try (OwnSource source = new OwnSource(directory)) {
            source.define("neverStore: [{table: members, columns: card}]");
            FIRST.apply("""
                    {kind: User, name: %1$s}
                    ---
                    {kind: Grant, name: %1$s, on: Source/%1$s, to: {users: %1$s}, access: read-only}
                    ---
                    {kind: Rule, name: %1$s, source: %1$s, table: public.members, to: {users: %1$s},
                     filter: "region = 'north'", masks: {card: "left(card, 3)"}}
                    """.formatted(source.name));
            Endpoint viewer = SECOND.as(source.name);

            assertThat(viewer.awaitHit(source.ask("SELECT count(region) FROM members"))
                            .outcome())
                    .isEqualTo(Counter.rows(1));
            Answer masked = viewer.ask(source.ask("SELECT card FROM members WHERE card <> '%s'".formatted(marker)));
            assertThat(masked.outcome()).isEqualTo(new Outcome.Rows("[[\"mar\"]]"));
            assertThat(masked.cacheStatus()).contains("detail=never-stored");
            assertThat(topicsHolding(marker)).isEmpty();
            List.of("Rule", "Grant").forEach(kind -> FIRST.delete(kind, source.name));
        }
    }

    @Test
    void listingATableDropsWhatIsHeldBeforeTheCallReturns() {
        try (OwnSource source = new OwnSource(directory)) {
            source.define();
            Question question = spread(source, "listed");
            double stored = storedOnceWarm();

            source.define("neverStore: [{table: listed}]");

            assertThat(topicsHolding(marker)).isEmpty();
            assertThat(SECOND.metric("rekindle_results_stored")).isLessThan(stored);
            NODES.forEach(node -> assertThat(node.ask(question).cacheStatus()).contains("detail=never-stored"));
        }
    }

    @Test
    void aPurgeRemovesATableEverywhereAndLeavesTheOthersCached() {
        try (OwnSource source = new OwnSource(directory)) {
            source.define();
            Counter other = Counter.create(POSTGRES, "spared");
            Question spared = other.question().to(source.name);
            Question hot = spread(source, "purged");
            Question outdated = source.ask("SELECT count(*) FROM purged");
            as(FIRST).body(outdated.json()).post("/v1/query");
            Patience.until(
                    "it is stored",
                    () -> as(FIRST).body(outdated.json()).post("/v1/explain").path("cached"),
                    Boolean.TRUE::equals);
            POSTGRES.execute("INSERT INTO purged VALUES ('another')");
            NODES.forEach(node -> node.awaitHit(spared));
            Patience.until(
                    "it is served stale",
                    () -> query(as(SECOND).header("Cache-Control", "max-stale"), outdated)
                            .extract()
                            .header("Cache-Status"),
                    status -> status.contains("hit"));
            long askedOfOther = other.sourceQueries();
            double stored = storedOnceWarm();

            purge(source.name, "purged").statusCode(204);

            assertThat(topicsHolding(marker)).isEmpty();
            assertThat(SECOND.metric("rekindle_results_stored")).isLessThanOrEqualTo(stored - 2);
            NODES.forEach(node -> assertThat(node.ask(spared).isHit()).isTrue());
            assertThat(other.sourceQueries()).isEqualTo(askedOfOther);
            query(as(SECOND).header("Cache-Control", "max-stale"), outdated)
                    .header("Cache-Status", containsString("fwd=miss"));
            assertThat(topicsHolding(marker)).as("nothing has warmed it again").isEmpty();
            assertThat(SECOND.ask(hot).has("fwd=miss")).isTrue();
            FIRST.awaitHit(hot);
        }
    }

    @Test
    void anEntryThatNamesNothingIsReported() {
        POSTGRES.execute("CREATE TABLE \"Spelt\" (\"Code\" text)");
        try (OwnSource source = new OwnSource(directory)) {
            source.define("neverStore: [{table: public.spelt, columns: [code, cod]}, {table: mispelt}]");
            FIRST.awaitHit(source.ask("SELECT 1"));

            assertThat(as(FIRST)
                            .get("/v1/sources")
                            .jsonPath()
                            .<String>getList("sources.find { it.name == '%s' }.warnings".formatted(source.name)))
                    .containsExactly(
                            "neverStore lists cod, but public.spelt has no such column.",
                            "neverStore lists mispelt, but there is no such table.");
        }
    }

    @Test
    void aPurgeThatCannotFinishSaysSo() {
        purge("shop").statusCode(400);
        purge("nowhere", "sales").statusCode(404);
        as(FIRST.as(user()))
                .body(Map.of("source", "shop", "tables", List.of("sales")))
                .post("/v1/purge")
                .then()
                .statusCode(403);

        CLUSTER.loader().program().pause();
        purge("shop", "sales").statusCode(503).body(containsString("did not finish"));
        CLUSTER.loader().program().resume();

        CLUSTER.broker().program().pause();
        try {
            purge("shop", "sales").statusCode(503).body(containsString("did not finish"), containsString("Kafka"));
        } finally {
            CLUSTER.broker().program().resume();
        }
    }

    @Test
    void anAnnouncementThatIsDeletedUnreadStillDropsItsResult() {
        Counter counter = Counter.create(POSTGRES, "unread");
        FIRST.awaitHit(counter.lenientQuestion());
        long asked = counter.sourceQueries();
        CLUSTER.invalidation().program().pause();
        // The first answers the fetch that is already waiting at the broker.
        for (String table : List.of("decoy", "decoy", counter.table())) {
            String data = "{\"source\": \"lenient\", \"tables\": [\"%s\"]}".formatted(table);
            String event = """
                    {"specversion": "1.0", "id": "1", "source": "test", "type": "dev.rekindle.announcement", "data": %s}""".formatted(data);
            ProducerRecord<byte[], byte[]> record = new ProducerRecord<>("rekindle.changes", event.getBytes(UTF_8));
            record.headers().add("content-type", "application/cloudevents+json".getBytes(UTF_8));
            CLUSTER.broker().send(List.of(record));
        }
        CLUSTER.broker().deleteRecords("rekindle.changes");
        CLUSTER.invalidation().program().resume();

        Patience.until(
                "it has been dropped",
                () -> FIRST.ask(counter.lenientQuestion()).isHit() && counter.sourceQueries() > asked);
    }

    /** Gets the marker into a result, a ticket, a captured change and the query log. */
    private Question spread(OwnSource source, String table) {
        POSTGRES.execute("CREATE TABLE %s (code text)".formatted(table));
        Question question = source.ask("SELECT code FROM %s WHERE code = '%s'".formatted(table, marker));
        FIRST.awaitHit(question);
        POSTGRES.execute("INSERT INTO %s VALUES ('%s')".formatted(table, marker));
        NODES.forEach(node -> node.awaitHit(question.strict(true)));
        Patience.until(
                "it is on the topics",
                () -> topicsHolding(marker).containsAll(List.of("changes", "tickets", "queries")));
        return question;
    }

    private static String user() {
        FIRST.apply("{kind: User, name: no-purger}");
        return "no-purger";
    }

    private static ValidatableResponse purge(String source, String... tables) {
        return as(FIRST)
                .body(Map.of("source", source, "tables", List.of(tables)))
                .post("/v1/purge")
                .then()
                .log()
                .ifValidationFails();
    }

    private static List<String> topicsHolding(String text) {
        return TOPICS.stream()
                .filter(topic -> CLUSTER.broker().latest("rekindle." + topic, Integer.MAX_VALUE).stream()
                        .anyMatch(record -> record.value() != null && new String(record.value(), UTF_8).contains(text)))
                .toList();
    }
}
