package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Log;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Readers;
import dev.rekindle.testkit.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesTest extends OnCluster {
    @TempDir
    Path directory = Path.of("");

    @Test
    void aSourceIsAddedWarmedAndDeletedWhileTheOthersStayCached() {
        Counter counter = Counter.create(POSTGRES, "added");
        NODES.forEach(node -> node.awaitHit(counter.lenientQuestion()));
        String slots = "SELECT count(*) FROM pg_replication_slots";
        long slotsBefore = POSTGRES.number(slots);
        try (OwnSource source = new OwnSource(directory)) {
            Question question = counter.question().to(source.name);
            String label = "\\{.*source=\"" + source.name + '"';
            source.define();
            assertThat(SECOND.ask(question).outcome()).isEqualTo(Counter.rows(0));
            NODES.forEach(node -> node.awaitHit(question));
            assertThat(SECOND.metric("rekindle_tracking" + label)).isOne();
            assertThat(POSTGRES.number(slots)).isEqualTo(slotsBefore + 1);
            assertThat(FIRST.ask(counter.lenientQuestion()).isHit()).isTrue();

            Counter warmed = Counter.create(POSTGRES, "warmed");
            FIRST.awaitHit(warmed.question().to(source.name));
            POSTGRES.execute(warmed.increment());
            Patience.until(
                    "the loader has warmed it",
                    () -> CLUSTER.loader()
                                    .endpoint()
                                    .metric("rekindle_warmings_total\\{outcome=\"filled\",source=\"" + source.name)
                            > 0);

            double stored = storedOnceWarm();
            FIRST.delete("Source", source.name);
            assertThat(SECOND.ask(question).outcome()).isEqualTo(new Outcome.Refusal("3D000"));
            assertThat(SECOND.metric("rekindle_tracking" + label)).isZero();
            Patience.until("its connections have gone", () -> source.connectionsTo(POSTGRES) == 0);
            Patience.until("its slot has gone", () -> POSTGRES.number(slots) == slotsBefore);
            Patience.until("its results have gone", () -> SECOND.metric("rekindle_results_stored") < stored);
            assertThat(SECOND.ask(counter.lenientQuestion()).isHit()).isTrue();
        }
    }

    @Test
    void otherSettingsKeepTheResultsAndTheRunningQueries() throws Exception {
        Counter counter = Counter.create(POSTGRES, "tuned");
        Counter locked = Counter.create(POSTGRES, "locked");
        try (OwnSource source = new OwnSource(directory);
                Connection locker = POSTGRES.begin()) {
            Question question = counter.question().to(source.name);
            source.define();
            NODES.forEach(node -> node.awaitHit(question));
            long asked = counter.sourceQueries();
            Sql.execute(locker, "LOCK " + locked.table());
            CompletableFuture<Answer> running = CompletableFuture.supplyAsync(
                    () -> SECOND.ask(locked.question().to(source.name)));
            Patience.until(
                    "it waits for the lock",
                    () -> POSTGRES.number("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0);

            Path copy = Files.copy(source.passwordFile, directory.resolve("copy"));
            source.define(
                    "stalenessBound: 40s",
                    "poolSize: 1",
                    "queueSize: 0",
                    "queryTimeout: 1s",
                    "capturePassword: file:" + copy);

            NODES.forEach(node -> assertThat(node.ask(question).isHit()).isTrue());
            assertThat(counter.sourceQueries()).isEqualTo(asked);
            assertThat(SECOND.ask(source.ask("SELECT 1")).outcome().toString()).contains("source-busy");
            assertThat(FIRST.ask(source.ask("SELECT pg_sleep(30)")).outcome().toString())
                    .contains("timeout of 1000 ms");
            locker.commit();
            assertThat(running.get().outcome()).isEqualTo(Counter.rows(0));
        }
    }

    @Test
    void aNameThatIsPointedElsewhereNeverServesTheOldResults() {
        Counter counter = Counter.create(POSTGRES, "moved");
        try (Postgres other = Postgres.start();
                OwnSource source = new OwnSource(directory)) {
            source.createRoleIn(other);
            other.execute("CREATE TABLE %s AS SELECT 7 AS n".formatted(counter.table()));
            Question question = counter.question().to(source.name);
            source.define();
            NODES.forEach(node -> node.awaitHit(question));
            try (Readers readers = Readers.start(NODES, List.of(question), 1)) {
                source.define(other.port());
                long moved = System.nanoTime();
                for (Endpoint node : NODES) {
                    Patience.until(
                            "it has hits again",
                            () -> readers.answersSince(moved, node).stream().anyMatch(Answer::isHit));
                    assertThat(readers.answersSince(moved, node))
                            .extracting(Answer::outcome)
                            .containsOnly(Counter.rows(7));
                }
                assertThat(readers.answers()).extracting(Answer::outcome).isSubsetOf(Counter.rows(0), Counter.rows(7));
            }
            Patience.until("the old server is left alone", () -> source.connectionsTo(POSTGRES) == 0);
        }
    }

    @Test
    void aNodeThatMissedTheChangeServesNothingOldWhenItWakes() {
        Counter counter = Counter.create(POSTGRES, "user");
        POSTGRES.execute("ALTER TABLE %s ENABLE ROW LEVEL SECURITY".formatted(counter.table()));
        try (OwnSource source = new OwnSource(directory);
                OwnSource lesser = new OwnSource(directory)) {
            POSTGRES.executeAsSuperuser(
                    "REVOKE app FROM %1$s; GRANT SELECT ON %2$s TO %1$s".formatted(lesser.name, counter.table()));
            Question question = counter.question().to(source.name);
            source.define();
            NODES.forEach(node -> assertThat(node.awaitHit(question).outcome()).isEqualTo(Counter.rows(0)));
            Program sleeper = CLUSTER.cacheNodes().get(1).program();
            sleeper.pause();
            FIRST.apply("{kind: Source, name: %s, url: 'postgresql://%s@127.0.0.1:%d/shop', password: 'file:%s'}"
                    .formatted(source.name, lesser.name, POSTGRES.port(), lesser.passwordFile));
            sleeper.resume();

            Outcome hidden = new Outcome.Rows("[[null]]");
            Answer first = SECOND.ask(question);
            assertThat(first.isHit() && !first.outcome().equals(hidden))
                    .as("%s", first)
                    .isFalse();
            NODES.forEach(node -> assertThat(node.awaitHit(question).outcome()).isEqualTo(hidden));
        }
    }

    @Test
    void aPasswordRotatesUnderLoad() {
        Counter counter = Counter.create(POSTGRES, "rotated");
        try (OwnSource source = new OwnSource(directory)) {
            Question cached = counter.question().to(source.name);
            Question uncached = source.ask("SELECT (random() * 0)::int");
            source.define("stalenessBound: 2s");
            NODES.forEach(node -> node.awaitHit(cached));
            String old = source.password();
            try (Readers readers = Readers.start(NODES, List.of(cached, uncached), 1)) {
                String next = UUID.randomUUID().toString();
                POSTGRES.executeAsSuperuser("ALTER ROLE %s PASSWORD '%s'".formatted(source.name, next));
                source.writePassword(next);
                POSTGRES.executeAsSuperuser(
                        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '%s'"
                                .formatted(source.name));
                long cut = System.nanoTime();
                // A hit on a new table needs new connections for the query, the position and the stream.
                Question fresh = Counter.create(POSTGRES, "after").question().to(source.name);
                for (Endpoint node : NODES) {
                    node.awaitHit(fresh);
                    Patience.until(
                            "there has been load",
                            () -> readers.answersSince(cut, node).size() > 20);
                    assertThat(readers.answersSince(cut, node))
                            .extracting(Answer::outcome)
                            .containsOnly(Counter.rows(0));
                }
            }
            Log.all().forEach(log -> assertThat(log.text()).doesNotContain(old, source.password()));
        }
    }

    @Test
    void aBadDefinitionAffectsOnlyItsSourceAndSaysWhy() throws Exception {
        Counter counter = Counter.create(POSTGRES, "bystander");
        FIRST.awaitHit(counter.lenientQuestion());
        try (OwnSource source = new OwnSource(directory)) {
            FIRST.apply("{kind: Source, name: %s}".formatted(source.name));
            assertThat(source.problem(SECOND)).contains("no url");

            source.define(Ports.free());
            Patience.until("it names the host", () -> source.problem(SECOND), why -> why.contains("Cannot reach"));

            String password = source.password();
            Files.delete(source.passwordFile);
            source.define();
            Patience.until(
                    "it names the secret",
                    () -> source.problem(SECOND),
                    why -> why.contains(source.passwordFile + " cannot be read"));
            assertThat(SECOND.ask(source.ask("SELECT 1")).outcome().toString()).contains("503", "cannot be read");
            assertThat(SECOND.isReady()).isTrue();
            assertThat(FIRST.ask(counter.lenientQuestion()).isHit()).isTrue();

            source.writePassword(password);
            SECOND.awaitHit(counter.question().to(source.name));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            url: "postgresql://a:hunter2@127.0.0.1/db"                    | must not hold a password
            url: "postgresql://a@127.0.0.1/db?password=hunter2"           | must not hold a password
            captureUrl: "postgresql://a@127.0.0.1/db?sslpassword=hunter2" | must not hold a password
            url: "oracle://a:hunter2@127.0.0.1/db"                        | must look like
            url: "postgresql://a:hunter2@127.0.0.1/db", draft: true       | by reference
            password: hunter2                                             | env:NAME
            stalenessBound: 10ms                                          | stalenessBound
            poolSize: 0                                                   | poolSize
            neverStore: [{table: people, columns: ["*"]}]                 | neverStore[0].columns
            """)
    void anInvalidDefinitionIsRefusedWithoutEchoingASecret(String fields, String message) {
        var reply = as(FIRST)
                .contentType("text/plain")
                .body("{kind: Source, name: invalid, %s}".formatted(fields))
                .post("/v1/apply");
        assertThat(reply.statusCode()).isEqualTo(422);
        assertThat(reply.asString()).contains(message).doesNotContain("hunter2");
    }
}
