package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Behind a load balancer, the connection that stops a query may reach another node than the one that runs it. */
class SignalsTest extends OnCluster {
    private static final String STOP = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid='%d'";

    @Test
    void reachOnlyTheirSendersSessionsOnAnotherNode() throws SQLException {
        for (String user : List.of("signalled", "meddler")) {
            FIRST.apply("""
                    {kind: User, name: USER}
                    ---
                    {kind: Grant, name: USER, on: Source/shop, to: {users: [USER]}, access: read-only}
                    """.replace("USER", user));
        }
        try (Connection running = connect(0, "signalled");
                Connection stopper = connect(1, "signalled");
                Connection meddler = connect(1, "meddler")) {
            long pid = Sql.number(running, "select pg_backend_pid()");
            CompletableFuture<String> outcome = sleep(running);
            assertThat(Sql.query(meddler, STOP.formatted(pid))).isEmpty();
            awaitSleeping(1);

            assertThat(Sql.query(stopper, "select pg_cancel_backend(" + pid + ")"))
                    .containsExactly(List.of("t"));
            assertThat(outcome.join()).isEqualTo("57014");
            awaitSleeping(0);

            outcome = sleep(running);
            assertThat(Sql.query(stopper, STOP.formatted(pid))).containsExactly(List.of("t"));
            assertThat(outcome.join()).isEqualTo("57P01");
            awaitSleeping(0);
        }
    }

    private static Connection connect(int node, String user) throws SQLException {
        int port = CLUSTER.pgPort(CLUSTER.cacheNodes().get(node));
        return DriverManager.getConnection(
                "jdbc:postgresql://%s/shop".formatted(Ports.address(port)),
                user,
                FIRST.as(user).token());
    }

    /** Returns once it is running, with its SQLSTATE to come. */
    private static CompletableFuture<String> sleep(Connection connection) {
        CompletableFuture<String> outcome = CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return Sql.query(connection, "select pg_sleep(80)").toString();
                    } catch (SQLException e) {
                        return e.getSQLState();
                    }
                },
                task -> new Thread(task).start());
        awaitSleeping(1);
        return outcome;
    }

    private static void awaitSleeping(int count) {
        Patience.until(
                count + " queries sleep",
                () -> POSTGRES.number(
                        "select count(*) from pg_stat_activity where wait_event = 'PgSleep' and query like '%signalled%'"),
                sleeping -> sleeping == count);
    }
}
