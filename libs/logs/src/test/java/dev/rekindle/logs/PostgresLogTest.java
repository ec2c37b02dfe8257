package dev.rekindle.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.rekindle.logs.read.LogReader;
import dev.rekindle.logs.read.Skip;
import dev.rekindle.logs.workload.Workload;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real server writes one session in its three formats. */
class PostgresLogTest {
    private static final String AWKWARD = "it's, $2 = 'x'\n\tand \"more\" é";
    private static final Map<String, byte[]> FILES = new HashMap<>();
    private static final Instant START = Instant.now();

    @BeforeAll
    static void writeLogs() throws SQLException {
        try (Postgres postgres = Postgres.start(
                "logging_collector = on",
                "log_destination = 'stderr,csvlog,jsonlog'",
                "log_filename = 'server.log'",
                "log_timezone = 'Europe/Oslo'",
                "log_line_prefix = '%t:%r:%u@%d:[%p]:'")) {
            postgres.executeAsSuperuser("CREATE TABLE t (n int, s text); GRANT ALL ON t TO app");
            try (Connection connection = postgres.connectAsSuperuser();
                    java.sql.Statement plain = connection.createStatement()) {
                plain.execute("SET log_min_duration_statement = 0");
                plain.execute("INSERT INTO t SELECT n, 'a' FROM generate_series(1, 5) n");
                bound(connection, AWKWARD);
                bound(connection, AWKWARD);
                bound(connection, null);
                plain.execute(
                        "SET log_statement = 'all'; SET log_parameter_max_length = 3; SET TIME ZONE 'Asia/Tokyo'");
                bound(connection, "too long");
                plain.execute("SET log_parameter_max_length = 0");
                bound(connection, "hidden");
                connection.setAutoCommit(false);
                plain.execute("SET LOCAL ROLE app");
                plain.setFetchSize(2);
                try (ResultSet rows = plain.executeQuery("SELECT n\nFROM t")) {
                    while (rows.next()) {
                        assertThat(rows.getInt(1)).isPositive();
                    }
                }
                connection.setAutoCommit(true);
                plain.execute("RESET ALL; SET log_statement = 'all'; SET log_duration = on; SELECT pg_sleep(0.02)");
                plain.execute(
                        "WITH gone AS (DELETE FROM t RETURNING n) SELECT * FROM gone; SELECT n FROM t FOR UPDATE");
                plain.execute("SHOW work_mem /* the end */");
            }
            for (String name : List.of("server.log", "server.csv", "server.json")) {
                String log = Patience.until(
                        "the log is written", () -> postgres.readFile("log/" + name), text -> text.contains("the end"));
                FILES.put(name, log.getBytes(UTF_8));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"server.log", "server.csv", "server.json"})
    void eachFormatGivesTheSameReads(String name) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(FILES.get(name));
        }
        for (byte[] log : List.of(FILES.get(name), zipped.toByteArray())) {
            Workload workload = Logs.read(log, LogReader.USUAL, 100);
            Workload.Selection selection = workload.select(null);

            assertThat(Logs.lines(selection))
                    .containsExactlyInAnyOrder(
                            "2 postgres: SELECT n FROM t WHERE s = $1 AND n = $2 [" + AWKWARD + ", 7] {}",
                            "1 postgres: SELECT n FROM t WHERE s = $1 AND n = $2 [null, 7] {}",
                            "1 postgres: SELECT n\nFROM t [] {role=app, timezone=Asia/Tokyo}",
                            "1 postgres: SELECT pg_sleep(0.02) [] {}");
            assertThat(selection.skipped())
                    .contains(entry(Skip.CUT_PARAMETERS, 1L), entry(Skip.MISSING_PARAMETERS, 1L))
                    .contains(entry(Skip.WRITE, 2L), entry(Skip.LOCKING, 1L));
            assertThat(selection.databases()).containsExactly("shop");
            assertThat(workload.readSeconds()).isGreaterThan(0.02);
            assertThat(workload.period().orElseThrow().lowerEndpoint()).isBetween(START.minusSeconds(1), Instant.now());
        }
        assertThatThrownBy(() -> Logs.read(Arrays.copyOf(zipped.toByteArray(), 200), LogReader.USUAL, 100))
                .hasMessageContaining("gzip");
    }

    private static void bound(Connection connection, @Nullable String text) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("SELECT n FROM t WHERE s = ? AND n = ?")) {
            query.setString(1, text);
            query.setInt(2, 7);
            query.execute();
        }
    }
}
