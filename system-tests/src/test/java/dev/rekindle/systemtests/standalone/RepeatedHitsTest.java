package dev.rekindle.systemtests.standalone;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After a few hits, a kept-alive connection is answered by a quicker way, which no caller may be able to tell from the first. */
class RepeatedHitsTest {
    private static final Endpoint ADMIN = Shop.ENDPOINT;
    private static final int ROUNDS = 6;

    private record Reply(String status, Map<String, String> headers, String body) {}

    private static final class Caller implements AutoCloseable {
        private final Socket socket = new Socket(InetAddress.getLoopbackAddress(), ADMIN.port());
        private final DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));

        Caller() throws IOException {
            socket.setSoTimeout((int) Patience.LIMIT.toMillis());
        }

        void send(String requests) throws IOException {
            socket.getOutputStream().write(requests.getBytes(UTF_8));
        }

        Reply ask(String request) throws IOException {
            send(request);
            return next();
        }

        /** The last of many replies. */
        Reply askOften(String request) throws IOException {
            for (int round = 0; round < ROUNDS; round++) {
                ask(request);
            }
            return ask(request);
        }

        @SuppressWarnings("deprecation") // A head is ASCII.
        Reply next() throws IOException {
            String status = in.readLine();
            Map<String, String> headers = new TreeMap<>();
            for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
                String[] parts = line.split(": ", 2);
                headers.put(parts[0].toLowerCase(Locale.ROOT), parts[1]);
            }
            headers.computeIfPresent(
                    "rekindle-staleness-ms", (name, age) -> Long.parseLong(age) <= 2_000 ? "bounded" : age);
            byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
            return new Reply(status, headers, new String(body, ISO_8859_1));
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1     | X-Any: thing
            2000  | X-Any: thing
            60000 | Accept: */*
            2000  | Accept-Encoding: gzip
            2000  | Accept: text/csv
            1     | If-None-Match: *
            """)
    void theyAreTheSameAsTheFirstAndAreCounted(int rows, String header) throws IOException {
        String sql = "select 'ö' as repeated, generate_series(1, " + rows + ")";
        ADMIN.awaitHit(Question.of(sql));
        String hits = "rekindle_reads_seconds_count\\{outcome=\"hit\"";
        double before = ADMIN.metric(hits);
        try (Caller caller = new Caller()) {
            String request = request(ADMIN, sql, header);
            Reply first = caller.ask(request);
            assertThat(first.headers().get("cache-status")).contains("hit");
            assertThat(caller.askOften(request)).isEqualTo(first);
        }
        assertThat(ADMIN.metric(hits) - before).isEqualTo(ROUNDS + 2);
    }

    @Test
    void pipelinedRepliesKeepTheirOrder() throws IOException {
        ADMIN.awaitHit(Question.of("select 'quick'"));
        String hit = request(ADMIN, "select 'quick'", "X-Any: thing");
        String slow = request(ADMIN, "select 'slow' from pg_sleep(0.2)", "X-Any: thing");
        try (Caller caller = new Caller()) {
            caller.askOften(hit);
            caller.send(hit + slow + hit + hit + slow + hit);
            for (String expected : List.of("quick", "slow", "quick", "quick", "slow", "quick")) {
                assertThat(caller.next().body()).contains(expected);
            }
        }
    }

    @Test
    void eachIsJudgedByItsOwnCallersPresentRightsAndLimits() throws IOException {
        Shop.POSTGRES.execute("create table repeated as select generate_series(1, 3) n");
        ADMIN.apply("""
                {kind: User, name: repeater}
                ---
                {kind: Grant, name: repeater, on: Source/shop, to: {users: repeater}, access: read-only}""");
        String sql = "select sum(n) from repeated";
        Endpoint user = ADMIN.as("repeater");
        String asUser = request(user, sql, "X-Any: thing");
        String asAdmin = request(ADMIN, sql, "X-Any: thing");
        ADMIN.awaitHit(Question.of(sql));
        user.awaitHit(Question.of(sql));
        try (Caller caller = new Caller()) {
            assertThat(caller.askOften(asUser).body()).contains("[[6]]");
            ADMIN.apply(
                    "{kind: Rule, name: repeater, source: shop, table: repeated, to: {users: repeater}, filter: n = 1}");
            assertThat(caller.ask(asUser).body()).contains("[[1]]");
            assertThat(caller.askOften(asAdmin).body()).contains("[[6]]");
            assertThat(caller.ask(request(ADMIN.withToken("wrong"), sql, "X-Any: thing"))
                            .status())
                    .contains("401");

            ADMIN.apply("{kind: Limit, name: repeater, to: {users: repeater}, rate: 7, per: 1h}");
            assertThat(caller.askOften(asUser).body()).contains("[[1]]");
            assertThat(caller.ask(asUser).status()).contains("429");

            caller.askOften(asAdmin);
            Shop.POSTGRES.execute("insert into repeated values (4)");
            Shop.catchUp();
            assertThat(caller.ask(asAdmin).body()).contains("[[10]]");
        }
    }

    @Test
    void aTokenThatIsGoneEndsThem() throws IOException {
        ADMIN.apply("{kind: User, name: leaver, administrator: true}");
        String request = request(ADMIN.as("leaver"), "select 'leaving'", "X-Any: thing");
        ADMIN.awaitHit(Question.of("select 'leaving'"));
        try (Caller caller = new Caller()) {
            assertThat(caller.askOften(request).headers().get("cache-status")).contains("hit");
            ADMIN.delete("User", "leaver");
            ADMIN.apply("{kind: User, name: leaver, administrator: true}");
            assertThat(caller.ask(request).status()).contains("401");
        }
    }

    private static String request(Endpoint caller, String sql, String header) {
        return new String(Question.of(sql).httpRequest(caller.token(), header), UTF_8);
    }
}
