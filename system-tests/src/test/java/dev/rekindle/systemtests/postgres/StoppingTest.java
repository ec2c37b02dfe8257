package dev.rekindle.systemtests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** Every way to stop a query stops it in the source too, and stops no other. */
class StoppingTest {
    private static final String STOP = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid='%s'";

    @Test
    void cancelsOnRequestAndCarriesOn() throws SQLException {
        try (Connection connection = Port.ADMIN.connect()) {
            CompletableFuture<String> outcome = sleep(connection, "cancelled");

            connection.unwrap(PGConnection.class).cancelQuery();

            assertThat(outcome.join()).isEqualTo("57014");
            Port.POSTGRES.awaitRunning("cancelled", 0);
            assertThat(Port.text(connection, "select 1")).isEqualTo("1");
        }
    }

    @Test
    void cancelsAtTheStatementTimeout() throws SQLException {
        try (Connection connection = Port.ADMIN.connect("options=-c%20statement_timeout=300")) {
            Port.assertRefused(connection, "select pg_sleep(80) as timed_out", "57014");
            Port.POSTGRES.awaitRunning("timed_out", 0);
        }
    }

    @Test
    void cancelsWhenTheClientLeaves() throws IOException {
        try (RawClient client = RawClient.logIn(Port.ADMIN)) {
            client.send(RawClient.message('Q', "select pg_sleep(80) as abandoned"));
            Port.POSTGRES.awaitRunning("abandoned", 1);
        }
        Port.POSTGRES.awaitRunning("abandoned", 0);
    }

    @Test
    void stopsOnlyItsOwnQueryAsSupersetDoes() throws SQLException {
        try (Connection mine = Port.ADMIN.connect();
                Connection other = Port.ADMIN.connect();
                Connection stranger = Port.RESTRICTED.connect();
                Connection stopper = Port.ADMIN.connect()) {
            String pid = Port.text(mine, "SELECT pg_backend_pid()");
            String otherPid = Port.text(other, "SELECT pg_backend_pid()");
            CompletableFuture<String> stopped = sleep(mine, "stopped");
            CompletableFuture<String> spared = sleep(other, "spared");

            assertThat(Sql.query(stranger, STOP.formatted(pid))).isEmpty();
            assertThat(Port.text(stranger, "select pg_cancel_backend(" + pid + ")"))
                    .isEqualTo("f");
            assertThat(Port.text(stopper, STOP.formatted(pid))).isEqualTo("t");

            assertThat(stopped.join()).isEqualTo("57P01");
            Port.POSTGRES.awaitRunning("stopped", 0);
            Port.POSTGRES.awaitRunning("spared", 1);
            assertThat(Port.text(stopper, "select pg_cancel_backend(" + otherPid + ")"))
                    .isEqualTo("t");
            assertThat(spared.join()).isEqualTo("57014");
        }
    }

    @Test
    void letsARestrictedUserStopTheirOwnSession() throws SQLException {
        try (Connection mine = Port.RESTRICTED.connect();
                Connection stopper = Port.RESTRICTED.connect()) {
            assertThat(Port.text(stopper, STOP.formatted(Port.text(mine, "select pg_backend_pid()"))))
                    .isEqualTo("t");
            Patience.until("it is closed", () -> !Unchecked.get(() -> mine.isValid(5)));
        }
    }

    @Test
    void holdsTheSourceBackForASlowClientAndFreesItWhenThePortalCloses() throws IOException {
        try (RawClient client = RawClient.logIn(Port.ADMIN)) {
            client.exchange("begin");
            assertThat(client.exchange("| P - - select repeat('x', 999) as endless, generate_series(1, 1e9::int)"
                            + " | B p - - - | E p 2 | S"))
                    .endsWith("s ", "Z T");
            Port.POSTGRES.awaitRunning("endless", 1);

            client.exchange("| CP p | S");

            Port.POSTGRES.awaitRunning("endless", 0);
        }
    }

    /** Returns once it is running, with its SQLSTATE to come. */
    private static CompletableFuture<String> sleep(Connection connection, String name) {
        CompletableFuture<String> outcome = CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return Sql.query(connection, "select pg_sleep(80) as " + name)
                                .toString();
                    } catch (SQLException e) {
                        return e.getSQLState();
                    }
                },
                task -> new Thread(task).start());
        Port.POSTGRES.awaitRunning(name, 1);
        return outcome;
    }
}
