package dev.rekindle.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Broker;
import dev.rekindle.testkit.Commands;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.RegistryServer;
import dev.rekindle.testkit.Repository;
import io.restassured.response.ValidatableResponse;
import io.restassured.specification.RequestSpecification;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Events from topics and over HTTP. The source is not streamed, and each test writes to it unannounced: a result that
 * was kept still shows the old count, and one that was dropped shows the new.
 */
class ProducersTest extends OnCluster {
    private static final String CLOUD_EVENT = """
            {"specversion": "1.0", "id": "1", "source": "/etl", "type": "dev.rekindle.announcement", "data": {"tables": ["%s"]}}""";

    private final String table = Counter.create(POSTGRES, "produced").table();
    private final String other = Counter.create(POSTGRES, "produced").table();
    private final Broker broker = CLUSTER.broker();

    @TempDir
    Path directory;

    private OwnSource source;
    private String topic;

    @BeforeEach
    void createSource() {
        source = new OwnSource(directory);
        topic = source.name + ".public." + table;
    }

    @AfterEach
    void deleteSource() {
        source.close();
    }

    @Test
    void topicsAndPartitionsThatComeAndGoLoseNoChange() {
        define("{debezium: %s, heartbeats: none}".formatted(source.name));
        cacheThenWrite(1, 2, 3);

        broker.createTopic(topic, 1);
        send(topic, 0, insert(1));
        awaitDropped(1);
        assertKept(2, 3);

        broker.addPartitions(topic, 2);
        send(topic, 1, insert(2).replace(table, table.toUpperCase(Locale.ROOT)));
        awaitDropped(2);
        assertKept(3);

        broker.deleteTopic(topic);
        awaitDropped(3);
    }

    @Test
    void recordsDeletedUnreadAndAChangedMappingDropEverything() {
        broker.createTopic(topic, 1);
        define("{topics: '%s', heartbeats: none}".formatted(topic));
        cacheThenWrite(1);

        String later = source.name + "-later";
        broker.createTopic(later, 1);
        define("{topics: '%s*', heartbeats: none}".formatted(source.name));
        awaitDropped(1);

        cacheThenWrite(2);
        CLUSTER.invalidation().program().pause();
        broker.createTopic(later + "-still", 1);
        send(later + "-still", 0, insert(2));
        broker.deleteRecords(later + "-still");
        CLUSTER.invalidation().program().resume();
        awaitDropped(2);
    }

    @Test
    void anUnreadableRecordDropsWhatItsTopicCoversAndIsDeadLettered() {
        broker.createTopic(topic, 1);
        String producer = "{topics: '%s.{schema}.{table}', heartbeats: none}".formatted(source.name);
        define(producer);
        Question bystander = source.ask("SELECT count(*) FROM " + other);
        cacheThenWrite(1);
        FIRST.awaitHit(bystander);
        POSTGRES.execute("INSERT INTO %s VALUES (1)".formatted(other));

        send(topic, 0, "{\"op\": oops");
        awaitDropped(1);
        assertThat(FIRST.ask(bystander).outcome()).isEqualTo(Counter.rows(1));
        assertThat(letter(0).value()).asString(UTF_8).contains("oops");
        assertThat(letter(0).headers().lastHeader("dead-letter-reason").value())
                .asString(UTF_8)
                .contains("not valid JSON");

        define(producer, "neverStore: [{table: patients}]");
        cacheThenWrite(2);
        send(topic, 0, "{\"diagnosis\": oops");
        awaitDropped(2);
        assertThat(letter(1).value()).isNull();
    }

    @Test
    void avroIsReadThroughItsRegistry() {
        try (RegistryServer registry = RegistryServer.start("reader:" + source.password())) {
            int id = registry.register("""
                    {"type": "record", "name": "Value", "namespace": "%s", "fields": [
                      {"name": "n", "type": "int"}, {"name": "__op", "type": "string"}]}""".formatted(topic));
            broker.createTopic(topic, 1);
            define("{topics: %s, heartbeats: none, schemaRegistry: {url: '%s', user: reader, password: 'file:%s'}}"
                    .formatted(topic, registry.url(), source.passwordFile));
            cacheThenWrite(1, 2);

            broker.send(List.of(new ProducerRecord<>(topic, registry.encode(id, "{\"n\": 1, \"__op\": \"c\"}"))));

            awaitDropped(1);
            assertKept(2);
        }
    }

    @Test
    void aProducerWithOnlyTheRightToAnnouncePostsInEveryMode() throws IOException {
        define();
        FIRST.apply("{kind: User, name: %s}".formatted(source.name));
        Endpoint producer = FIRST.as(source.name);
        as(producer).body(insert(1)).post("/v1/events").then().statusCode(403);
        FIRST.apply("{kind: Grant, name: %1$s, on: Source/%1$s, to: {users: %1$s}, access: announce}"
                .formatted(source.name));
        try {
            as(producer).body(count(1).json()).post("/v1/query").then().statusCode(404);
            as(producer).body("{}").post("/v1/events?source=shop").then().statusCode(403);
            postInEveryMode(producer);
        } finally {
            FIRST.delete("Grant", source.name);
        }
    }

    private void postInEveryMode(Endpoint producer) throws IOException {
        cacheThenWrite(1, 2, 3);
        post(as(producer), insert(1).getBytes(UTF_8)).statusCode(204);
        awaitDropped(1);
        assertKept(2, 3);

        Map<String, String> binary = Map.of(
                "ce-specversion", "1.0",
                "ce-id", "1",
                "ce-source", "/debezium",
                "ce-type", "io.debezium.connector.postgresql.DataChangeEvent",
                "CE-iodebeziumop", "c",
                "ce-iodebeziumtable", "\"" + table.replace("_", "%5F") + "\"");
        post(as(producer).headers(binary), "{\"after\": {\"n\": 2}}".getBytes(UTF_8))
                .statusCode(204);
        awaitDropped(2);
        assertKept(3);

        String batch = "[%s, %s]".formatted(CLOUD_EVENT.formatted(other), CLOUD_EVENT.formatted(table));
        post(
                        as(producer)
                                .contentType("application/cloudevents-batch+json")
                                .header("Content-Encoding", "gzip"),
                        gzip(batch))
                .statusCode(204);
        awaitDropped(3);

        cacheThenWrite(4);
        post(as(producer), "{".getBytes(UTF_8)).statusCode(400).body("detail", containsString("not valid JSON"));
        awaitDropped(4);
        post(as(producer).header("Content-Encoding", "gzip"), gzip(" ".repeat(5 << 20)))
                .statusCode(413);
    }

    @Test
    void nothingIsCachedUntilHeartbeatsArrive() {
        define("{heartbeats: http, maxLag: 10m}");
        Patience.until("it says why", () -> source.problem(FIRST).contains("No heartbeat has come over HTTP"));
        assertThat(Stream.of(FIRST.ask(count(1)), FIRST.ask(count(1)))).noneMatch(Answer::isHit);

        as(SECOND)
                .body(Map.of("ts_ms", System.currentTimeMillis()))
                .post("/v1/events?source=" + source.name)
                .then()
                .statusCode(204);

        FIRST.awaitHit(count(1));
    }

    @Test
    void theExampleInTheAsyncApiDocumentWorks() throws IOException {
        JsonNode document =
                new YAMLMapper().readTree(Repository.file("docs/asyncapi.yaml").toFile());
        String example = document.at("/operations/announce/description")
                .asText()
                .split("```(sh)?")[1]
                .replace("\"shop\"", "\"" + source.name + "\"")
                .replace("public.sales", "public." + table);
        define();
        cacheThenWrite(1);

        Commands.run(directory, List.of("env", "BROKER=" + broker.address(), "sh", "-ec", example));

        awaitDropped(1);
        assertThat(document.path("channels").findValuesAsText("address"))
                .containsExactlyInAnyOrderElementsOf(broker.topics().stream()
                        .filter(name -> name.startsWith("rekindle."))
                        .map(name -> name.replace("rekindle.", "{cluster}."))
                        .toList());
    }

    private void define(String... producerAndFields) {
        List<String> fields = new ArrayList<>(List.of(producerAndFields));
        if (!fields.isEmpty()) {
            fields.set(0, "producers: [%s]".formatted(fields.get(0)));
        }
        source.define("tracking: events", "stalenessBound: 5s", String.join("\n", fields));
    }

    private Question count(int n) {
        return source.ask("SELECT count(*) FROM %s WHERE n = %d".formatted(table, n));
    }

    private void cacheThenWrite(int... values) {
        IntStream.of(values).forEach(n -> FIRST.awaitHit(count(n)));
        IntStream.of(values).forEach(n -> POSTGRES.execute("INSERT INTO %s VALUES (%d)".formatted(table, n)));
    }

    private void awaitDropped(int n) {
        Patience.until(
                "the count of %d is new".formatted(n),
                () -> FIRST.awaitHit(count(n)).outcome().equals(Counter.rows(1)));
    }

    private void assertKept(int... values) {
        assertThat(IntStream.of(values).mapToObj(n -> FIRST.awaitHit(count(n)).outcome()))
                .containsOnly(Counter.rows(0));
    }

    private String insert(int n) {
        return """
                {"op": "c", "after": {"n": %d}, "source": {"connector": "postgresql", "schema": "public", "table": "%s"}}""".formatted(n, table);
    }

    private void send(String to, int partition, String value) {
        broker.send(List.of(new ProducerRecord<>(to, partition, null, value.getBytes(UTF_8))));
    }

    private ConsumerRecord<byte[], byte[]> letter(int offset) {
        return Patience.until(
                        "it is among the dead letters",
                        () -> broker.latest("rekindle.dead-letters", 20).stream()
                                .filter(letter -> new String(letter.key(), UTF_8).equals(topic + ":0:" + offset))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static ValidatableResponse post(RequestSpecification request, byte[] body) {
        return request.body(body).post("/v1/events").then();
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
