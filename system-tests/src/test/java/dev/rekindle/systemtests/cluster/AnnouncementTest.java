package dev.rekindle.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Patience;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What any Kafka producer can do. */
class AnnouncementTest extends OnCluster {
    private static final String ANNOUNCEMENTS = "rekindle.announcements";

    private final Counter announced = Counter.create(POSTGRES, "announced");
    private final Counter bystander = Counter.create(POSTGRES, "bystander");
    private final Map<String, Object> data =
            Map.of("source", Cluster.LENIENT_SOURCE, "tables", List.of("public." + announced.table()));
    private final Map<String, String> attributes = Map.of(
            "specversion", "1.0",
            "id", UUID.randomUUID().toString(),
            "source", "/nightly-load",
            "type", "dev.rekindle.announcement");

    @BeforeEach
    void cacheBothTables() {
        FIRST.awaitHit(announced.lenientQuestion());
        FIRST.awaitHit(bystander.lenientQuestion());
    }

    @Test
    void aBinaryAnnouncementDropsThatTablesResultsAlone() {
        CLUSTER.broker().send(List.of(binaryAnnouncement()));

        assertThatOnlyTheAnnouncedTableIsReadAgain();
    }

    @Test
    void aStructuredAnnouncementDropsThatTablesResultsAlone() {
        Map<String, Object> event = new HashMap<>(attributes);
        event.put("data", data);
        var record = record(ANNOUNCEMENTS, Json.write(event));
        record.headers().add("content-type", "application/cloudevents+json".getBytes(UTF_8));
        CLUSTER.broker().send(List.of(record));

        assertThatOnlyTheAnnouncedTableIsReadAgain();
    }

    @ParameterizedTest
    @ValueSource(strings = {ANNOUNCEMENTS, "rekindle.changes", "rekindle.tickets"})
    void aBadEventIsDeadLetteredAndBlocksNothing(String topic) {
        String nonsense = "not an event " + UUID.randomUUID();
        CLUSTER.broker().send(List.of(record(topic, nonsense)));

        Patience.until(
                "the event is among the dead letters",
                () -> CLUSTER.broker().latest("rekindle.dead-letters", 20).stream()
                        .anyMatch(letter -> new String(letter.value(), UTF_8).contains(nonsense)));

        POSTGRES.execute(bystander.increment());
        NODES.forEach(node -> bystander.awaitHitOf(1, node));
        FIRST.awaitHit(announced.lenientQuestion().strict(true));
        long before = announced.sourceQueries();
        CLUSTER.broker().send(List.of(binaryAnnouncement()));
        awaitRefillAfter(before);
    }

    private void assertThatOnlyTheAnnouncedTableIsReadAgain() {
        awaitRefillAfter(1);
        assertThat(FIRST.ask(bystander.lenientQuestion()).isHit()).isTrue();
        assertThat(bystander.sourceQueries()).isEqualTo(1);
    }

    /** Either a reader or the loader may be the one to refill. */
    private void awaitRefillAfter(long sourceQueries) {
        Patience.until(
                "the announced table has been read again",
                () -> FIRST.ask(announced.lenientQuestion()).isHit() && announced.sourceQueries() > sourceQueries);
    }

    private ProducerRecord<byte[], byte[]> binaryAnnouncement() {
        var record = record(ANNOUNCEMENTS, Json.write(data));
        attributes.forEach((name, value) -> record.headers().add("ce_" + name, value.getBytes(UTF_8)));
        record.headers().add("content-type", "application/json".getBytes(UTF_8));
        return record;
    }

    private static ProducerRecord<byte[], byte[]> record(String topic, String value) {
        return new ProducerRecord<>(topic, 0, null, value.getBytes(UTF_8));
    }
}
