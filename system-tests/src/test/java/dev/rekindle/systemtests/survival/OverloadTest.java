package dev.rekindle.systemtests.survival;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.testkit.Fleet;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Overload;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class OverloadTest extends OnFleet {
    @Test
    void threeTimesWhatANodeCanServeIsShed() {
        Overload load = Overload.of(FIRST, FLEET.source(), Duration.ofSeconds(4), Duration.ofSeconds(7));

        assertThat(load.wrong()).isEmpty();
        assertThat(load.shed()).isPositive();
        assertThat(load.served()).isPositive();
        assertThat(load.sourceQueries()).isBetween(1L, (long) Overload.POOL);
        assertThat(load.hitShare()).isGreaterThan(0.5);
        assertThat(FLEET.members(Fleet.Role.CACHE).get(0).program().log().text())
                .doesNotContain("OutOfMemoryError");
    }

    /** Each answer is 12 MB of JSON, and a sixth of the heap is 62 MB. */
    @Test
    void callersWhoDoNotReadCannotFillTheHeap() throws IOException {
        List<Socket> callers = new ArrayList<>();
        List<String> statuses = new ArrayList<>();
        try {
            for (int caller = 0; caller < 7; caller++) {
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), FIRST.port());
                callers.add(socket);
                socket.getOutputStream().write(large(caller).httpRequest(FIRST.token()));
                statuses.add(new String(socket.getInputStream().readNBytes(12), UTF_8));
            }
            assertThat(statuses).startsWith("HTTP/1.1 200").endsWith("HTTP/1.1 503");
            Patience.until(
                    "small answers go on",
                    () -> FIRST.ask(Question.of("select 1")).outcome() instanceof Outcome.Rows);
        } finally {
            callers.forEach(socket -> Unchecked.run(socket::close));
        }
        Patience.until("their room is free", () -> FIRST.ask(large(7)).outcome() instanceof Outcome.Rows);
    }

    /** The same for hits on connections that have been answered before. */
    @Test
    void regularCallersWhoStopReadingCannotFillItEither() throws IOException {
        Question small = Question.of("select 'regular'");
        FIRST.awaitHit(small);
        List<Socket> callers = new ArrayList<>();
        List<String> statuses = new ArrayList<>();
        try {
            for (int caller = 0; caller < 7 && !statuses.contains("HTTP/1.1 503"); caller++) {
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), FIRST.port());
                callers.add(socket);
                for (int round = 0; round < 4; round++) {
                    socket.getOutputStream().write(small.httpRequest(FIRST.token()));
                    readUntil(socket, "]]}");
                }
                FIRST.ask(large(10 + caller));
                socket.getOutputStream().write(large(10 + caller).httpRequest(FIRST.token()));
                statuses.add(new String(socket.getInputStream().readNBytes(12), UTF_8));
            }
            assertThat(statuses).startsWith("HTTP/1.1 200").endsWith("HTTP/1.1 503");
        } finally {
            callers.forEach(socket -> Unchecked.run(socket::close));
        }
        Patience.until("their room is free", () -> FIRST.ask(large(7)).outcome() instanceof Outcome.Rows);
    }

    @Test
    void anAnnouncementThatIsSmallOnlyWhenCompressedReachesNoConsumer() {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", FLEET.broker().address(), "compression.type", "gzip", "max.request.size", 1 << 24);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            assertThatThrownBy(producer.send(new ProducerRecord<>("rekindle.announcements", new byte[8 << 20]))::get)
                    .hasCauseInstanceOf(RecordTooLargeException.class);
        }
    }

    private static void readUntil(Socket socket, String end) throws IOException {
        StringBuilder reply = new StringBuilder();
        while (!reply.toString().endsWith(end)) {
            reply.append((char) socket.getInputStream().readNBytes(1)[0]);
        }
    }

    private static Question large(int number) {
        return Question.of("select repeat(chr(1), 2000000), " + number);
    }
}
