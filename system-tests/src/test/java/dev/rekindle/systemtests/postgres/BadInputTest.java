package dev.rekindle.systemtests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.rekindle.testkit.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A client that breaks the protocol or its limits loses its own connection or statement, and nothing else happens. */
class BadInputTest {
    private static final long SEED = Long.getLong("seed", 20_270_103);

    @Test
    void survivesDamagedMessages() throws IOException, SQLException {
        Random random = new Random(SEED);
        List<String> lines = Files.readAllLines(Port.resource("sessions.cases")).stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#") && !line.contains("generate_series"))
                .toList();
        double internal = Port.ENDPOINT.metric("rekindle_errors_total.*internal");
        int refused = 0;
        try (Connection bystander = Port.ADMIN.connect()) {
            String total = Port.awaitHit(bystander, "select sum(id) from sales");
            for (int round = 0; round < 600; round++) {
                boolean early = round % 6 == 0;
                try (RawClient client = early ? new RawClient(Port.ADMIN.port()) : RawClient.logIn(Port.ADMIN)) {
                    List<byte[]> messages = early
                            ? List.of(
                                    RawClient.startUp(
                                            3 << 16, "user", "admin", "database", "shop", "options", "-c a.b=1"),
                                    RawClient.message('p', Port.ADMIN.password()))
                            : RawClient.messages(lines.get(random.nextInt(lines.size())));
                    client.send(damage(Bytes.concat(messages.toArray(byte[][]::new)), random));
                    client.endOutput();
                    refused += client.untilClosed().contains("E FATAL 08P01") ? 1 : 0;
                }
            }
            assertThat(Port.text(bystander, "select sum(id) from sales")).isEqualTo(total);
            assertThat(Port.status(bystander)).isEqualTo("hit");
        }
        assertThat(refused).as("seed %d", SEED).isGreaterThan(50);
        assertThat(Port.ENDPOINT.metric("rekindle_errors_total.*internal")).isEqualTo(internal);
        Patience.until("all are closed", () -> Port.ENDPOINT.metric("rekindle_postgres_connections") == 0);
    }

    @Test
    void refusesAnOversizedMessageFromItsHeader() throws IOException {
        try (RawClient client = RawClient.logIn(Port.ADMIN)) {
            client.send(new byte[] {'Q', 0, 0x40, 0, 1});
            assertThat(client.untilClosed()).containsExactly("E FATAL 08P01");
        }
        try (RawClient client = new RawClient(Port.ADMIN.port())) {
            client.send(new byte[] {0, 1, 0, 0});
            assertThat(client.untilClosed()).containsExactly("E FATAL 08P01");
        }
    }

    @Test
    void takesALargeMessageAndALongPipeline() throws IOException {
        try (RawClient client = RawClient.logIn(Port.ADMIN)) {
            assertThat(client.exchange("select length('" + "x".repeat(2_000_000) + "')"))
                    .anyMatch(reply -> reply.endsWith("2000000"));
            List<String> replies = client.exchange("| P s - select 7" + " | B - s - - | E - 0".repeat(3_000) + " | S");
            assertThat(replies).filteredOn(reply -> reply.startsWith("D")).hasSize(3_000);
        }
    }

    @Test
    void boundsStatementsPortalsAndText() throws IOException {
        try (RawClient client = RawClient.logIn(Port.ADMIN)) {
            assertThat(client.exchange(numbered("| P s%d - select 1 ", 1_025))).endsWith("E ERROR 54000", "Z I");
            assertThat(client.exchange(numbered("| B p%d s1 - - ", 65))).endsWith("E ERROR 54000", "Z I");
            client.send(RawClient.message('Q', (Object) new byte[] {'\'', (byte) 0xC3, '\'', 0}));
            assertThat(client.untilReady()).containsExactly("E ERROR 22021", "Z I");
            assertThat(client.exchange("select 1")).contains("C SELECT 1<0>");
        }
    }

    @Test
    void boundsTheRowsThatCursorsKeep() throws IOException {
        String cursors = IntStream.range(0, 60)
                .mapToObj("declare c%d cursor with hold for select repeat('x', 1000000);"::formatted)
                .collect(Collectors.joining());
        try (RawClient client = RawClient.logIn(Port.ADMIN)) {
            for (int round = 0; round < 2; round++) {
                assertThat(client.exchange(cursors)).hasSizeGreaterThan(30).endsWith("E ERROR 53200", "Z I");
            }
        }
    }

    @Test
    void offersItsOwnVersionToANewerClient() throws IOException {
        try (RawClient client = new RawClient(Port.ADMIN.port())) {
            client.send(RawClient.startUp((3 << 16) + 2, "user", "admin", "_pq_.new", "1"));
            assertThat(client.next()).isEqualTo("v <0><3><0><0><0><0><0><1>_pq_.new<0>");
            assertThat(client.next()).startsWith("R");
        }
    }

    private static String numbered(String step, int count) {
        return IntStream.range(0, count).mapToObj(step::formatted).collect(Collectors.joining("", "", "| S"));
    }

    private static byte[] damage(byte[] bytes, Random random) {
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int at = random.nextInt(random.nextBoolean() ? bytes.length : Math.min(8, bytes.length));
            bytes[at] = random.nextBoolean() ? (byte) random.nextInt() : new byte[] {0, -1, 127, 1}[random.nextInt(4)];
        }
        return random.nextInt(5) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length + 20)) : bytes;
    }
}
