package dev.rekindle.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.cluster.Deployment;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Query;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KafkaEventsTest {
    @Test
    void aFewLargeEventsFillTheQueueAndTheirRoomComesBack() throws IOException {
        Deployment deployment = new Deployment("test", "a secret for this test");
        Event.Reads reads = new Event.Reads(new CacheKey("key"), new Query("shop", "x".repeat(1 << 20)), 1, 1, 0);
        Event large = new Event.QueriesRead("shop", "", Collections.nCopies(8, reads), null);
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
                KafkaEvents events = new KafkaEvents(
                        deployment,
                        new EventCodec(deployment),
                        Map.of("bootstrap.servers", "127.0.0.1:" + silent.getLocalPort()))) {
            CompletableFuture<Void> release = new CompletableFuture<>();
            holdUpSender(events, release);

            List<CompletableFuture<Void>> sent =
                    Stream.generate(() -> events.send(large)).limit(40).toList();

            assertThat(sent.get(0)).isNotDone();
            assertThatThrownBy(sent.get(39)::join).hasMessageContaining("Too much is waiting");
            release.complete(null);
            sent.forEach(event -> assertThatThrownBy(event::join).hasMessageContaining("Kafka did not take"));
            assertThatThrownBy(events.send(large)::join).hasMessageContaining("has not answered");
        }
    }

    /** A callback runs on the sender's thread unless its event had already failed. */
    private static void holdUpSender(KafkaEvents events, CompletableFuture<Void> release) {
        Thread own = Thread.currentThread();
        while (true) {
            CompletableFuture<Boolean> held = new CompletableFuture<>();
            events.send(new Event.HeartbeatWanted("shop")).whenComplete((done, failure) -> {
                boolean onSender = !own.equals(Thread.currentThread());
                held.complete(onSender);
                if (onSender) {
                    release.join();
                }
            });
            if (held.join()) {
                return;
            }
        }
    }
}
