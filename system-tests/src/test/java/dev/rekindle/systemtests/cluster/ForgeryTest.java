package dev.rekindle.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rekindle.testkit.Json;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With the stream frozen and a cached result out of date, nothing that an outsider puts on Kafka revives it. */
class ForgeryTest extends UnderTraffic {
    private static final List<String> HEARTBEAT_TOPICS = List.of("rekindle.changes", "rekindle.invalidations");
    private static final int RECORDS = 500;

    @BeforeEach
    void freezeTheStream() {
        CLUSTER.captureProxy().freeze();
        traffic.outdateCachedResult();
    }

    @Test
    void heartbeatsUnderAnotherRecordsSignatureAreIgnored() {
        assertHarmless(HEARTBEAT_TOPICS.stream().map(ForgeryTest::nextHeartbeat).toList());
    }

    @Test
    void unsignedHeartbeatsAreIgnored() {
        var forgeries =
                HEARTBEAT_TOPICS.stream().map(ForgeryTest::nextHeartbeat).toList();
        forgeries.forEach(forgery -> forgery.headers().remove("ce_signature"));
        assertHarmless(forgeries);
    }

    @Test
    void replayedRecordsProveNothingNew() {
        assertHarmless(Stream.concat(Stream.of("rekindle.tickets"), HEARTBEAT_TOPICS.stream())
                .flatMap(topic -> recordsOfShop(topic).stream())
                .map(record -> copy(record, record.value()))
                .toList());
    }

    private void assertHarmless(List<ProducerRecord<byte[], byte[]>> records) {
        CLUSTER.broker().send(records);
        assertThatBothNodesAskTheSourceAndSayWhy();

        CLUSTER.captureProxy().thaw();
        assertRecoveryWithoutStaleAnswersOrErrors();
    }

    /** Right in all but its signature: the present epoch, the next number, and a position beyond every commit. */
    private static ProducerRecord<byte[], byte[]> nextHeartbeat(String topic) {
        List<ConsumerRecord<byte[], byte[]>> records = recordsOfShop(topic);
        ConsumerRecord<byte[], byte[]> heartbeat = lastWith("position", records);
        long sequence = data(lastWith("sequence", records)).get("sequence").asLong();
        JsonNode forged = data(heartbeat).put("sequence", sequence + 1).put("position", Long.MAX_VALUE / 2);
        return copy(heartbeat, forged.toString().getBytes(UTF_8));
    }

    private static List<ConsumerRecord<byte[], byte[]>> recordsOfShop(String topic) {
        return CLUSTER.broker().latest(topic, RECORDS).stream()
                .filter(record -> new String(record.value(), UTF_8).contains("\"source\":\"shop\""))
                .toList();
    }

    private static ConsumerRecord<byte[], byte[]> lastWith(String field, List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream()
                .filter(record -> data(record).has(field))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    private static ObjectNode data(ConsumerRecord<byte[], byte[]> record) {
        return (ObjectNode) Json.read(new String(record.value(), UTF_8));
    }

    private static ProducerRecord<byte[], byte[]> copy(ConsumerRecord<byte[], byte[]> original, byte[] value) {
        return new ProducerRecord<>(original.topic(), original.partition(), original.key(), value, original.headers());
    }
}
