package dev.rekindle.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.rekindle.cluster.Deployment;
import dev.rekindle.cluster.kafka.EventCodec;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.event.Event;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.api.OpenTelemetry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class InboxTest {
    private static final Deployment DEPLOYMENT = new Deployment("test", "a secret for this test");
    private static final String DATA = "{\"source\": \"shop\", \"addedLater\": 1}";
    private static final String TYPE = "dev.rekindle.heartbeat-wanted";

    @Test
    void anotherVersionsEventMayHaveChangedAnythingAndIsNoDeadLetter() throws IOException {
        List<ConsumerRecord<byte[], byte[]>> records = List.of(
                signed("1", "1", TYPE, DATA),
                signed("2", "2", TYPE, DATA),
                signed("1", "1", "dev.rekindle.invented-later", DATA),
                signed("1", "1", TYPE, "[]"),
                signed("1", "2", TYPE, DATA));
        List<Event> own = new ArrayList<>();
        List<ConsumerRecord<byte[], byte[]>> unsigned = new ArrayList<>();
        EventCodec codec = new EventCodec(DEPLOYMENT);
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                KafkaEvents events = new KafkaEvents(
                        DEPLOYMENT, codec, Map.of("bootstrap.servers", "127.0.0.1:" + silent.getLocalPort()))) {
            new Inbox(
                            codec,
                            events,
                            new SimpleMeterRegistry(),
                            OpenTelemetry.noop().getTracer("test"))
                    .read(
                            new ConsumerRecords<>(Map.of(new TopicPartition("t", 0), records), Map.of()),
                            own::add,
                            unsigned::add);
        }

        Event anything = Event.Announcement.everythingIn("shop");
        assertThat(own).containsExactly(new Event.HeartbeatWanted("shop"), anything, anything, anything);
        assertThat(unsigned).containsExactly(records.get(4));
    }

    private static ConsumerRecord<byte[], byte[]> signed(String claimed, String signedAs, String type, String data) {
        ConsumerRecord<byte[], byte[]> record = new ConsumerRecord<>("t", 0, 0, new byte[0], data.getBytes(UTF_8));
        String signature = Hashing.hmacSha256(DEPLOYMENT.key("HmacSHA256"))
                .hashString(signedAs + " " + type + " " + data, UTF_8)
                .toString();
        Map.of(
                        "ce_specversion",
                        "1.0",
                        "ce_id",
                        "1",
                        "ce_source",
                        "/later",
                        "ce_type",
                        type,
                        "ce_subject",
                        "shop",
                        "ce_formatversion",
                        claimed,
                        "ce_signature",
                        signature,
                        "content-type",
                        "application/json")
                .forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        return record;
    }
}
