package dev.rekindle.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Commands;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The source is streamed and nothing is written to it, so only an event can have a result filled again. */
class ModelBuildsTest extends OnCluster {
    private final Counter built = Counter.create(POSTGRES, "built");
    private final Counter bystander = Counter.create(POSTGRES, "bystander");

    @TempDir
    Path directory;

    @Test
    void whatDbtBuiltIsWarmedAgain() throws IOException {
        Files.writeString(directory.resolve("run_results.json"), """
                {"metadata": {"invocation_id": "a"}, "args": {"which": "run"}, "results": [
                  {"unique_id": "model.p.a", "status": "error"}, {"unique_id": "model.p.b", "status": "skipped"}]}""");
        Files.writeString(directory.resolve("manifest.json"), """
                {"metadata": {"invocation_id": "a"}, "nodes": {
                  "model.p.a": {"relation_name": "\\"shop\\".\\"public\\".\\"%s\\""},
                  "model.p.b": {"relation_name": "shop.public.%s"}}}""".formatted(built.table(), bystander.table()));
        putInDemand(Cluster.LENIENT_SOURCE);

        String output = Commands.run(
                directory,
                List.of(
                        "env",
                        "REKINDLE_URL=" + FIRST.url(),
                        "REKINDLE_TOKEN=" + FIRST.token(),
                        Repository.file("bin/rekindle").toString(),
                        "notify",
                        "dbt",
                        directory + "/"));

        assertThat(output).contains("shop.public." + built.table());
        assertOnlyTheBuiltTableIsWarmed(Cluster.LENIENT_SOURCE);
    }

    @Test
    void aRunThatStartsOnOneNodeAndFailsOnAnotherIsWarmedAgain() {
        putInDemand(Cluster.LENIENT_SOURCE);
        List<String> run = run("FAIL");

        as(FIRST).body(run.get(0)).post("/api/v1/lineage").then().statusCode(200);
        as(SECOND).body(run.get(1)).post("/api/v1/lineage").then().statusCode(200);

        assertOnlyTheBuiltTableIsWarmed(Cluster.LENIENT_SOURCE);
    }

    @Test
    void aStreamedSourceReadsRunsFromATopic() {
        try (OwnSource source = new OwnSource(directory)) {
            CLUSTER.broker().createTopic(source.name, 1);
            source.define("producers: {topics: %s, heartbeats: none}".formatted(source.name));
            Patience.until("the topic is being read", () -> {
                CLUSTER.broker().send(List.of(new ProducerRecord<>(source.name, "[]".getBytes(UTF_8))));
                return CLUSTER.invalidation()
                                .endpoint()
                                .metric("rekindle_producer_records_total.*\"" + source.name + "\"")
                        > 0;
            });
            putInDemand(source.name);

            CLUSTER.broker()
                    .send(run("COMPLETE").stream()
                            .map(event -> new ProducerRecord<byte[], byte[]>(source.name, event.getBytes(UTF_8)))
                            .toList());

            assertOnlyTheBuiltTableIsWarmed(source.name);
        }
    }

    /** Only its start names the output. */
    private List<String> run(String ending) {
        String event = """
                {"eventType": "%s", "eventTime": "2026-01-01T00:00:00Z", "run": {"runId": "%s"},
                 "job": {"namespace": "etl", "name": "nightly"}, "outputs": [%s]}""";
        String output =
                "{\"namespace\": \"postgres://db:5432\", \"name\": \"shop.public.%s\"}".formatted(built.table());
        UUID id = UUID.randomUUID();
        return List.of(event.formatted("START", id, output), event.formatted(ending, id, ""));
    }

    private void putInDemand(String source) {
        for (int reads = 0; reads < 5; reads++) {
            FIRST.awaitHit(built.question().to(source));
            FIRST.awaitHit(bystander.question().to(source));
        }
    }

    private void assertOnlyTheBuiltTableIsWarmed(String source) {
        Patience.until("the loader has filled it with nobody asking", () -> built.sourceQueries() > 1);
        FIRST.awaitHit(built.question().to(source));
        FIRST.awaitHit(bystander.question().to(source));
        assertThat(bystander.sourceQueries()).isEqualTo(1);
    }
}
