package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A lock holds the source query back until every request is waiting for it, so none of this depends on timing. */
class SharedFillTest extends OnCluster {
    private static final int CLIENTS = 100;
    private static final String BLOCKED_QUERIES =
            "SELECT count(*) FROM pg_locks WHERE locktype = 'relation' AND NOT granted";

    private final ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    private final List<CompletableFuture<String>> statuses = new ArrayList<>();
    private final Counter counter = Counter.create(POSTGRES, "shared");
    private final Counter gate = Counter.create(POSTGRES, "gate");
    private final Question question = Question.of("SELECT max(least(gate.n, written.n)) FROM %s written, %s gate"
                    .formatted(counter.table(), gate.table()))
            .to(Cluster.LENIENT_SOURCE);

    @AfterEach
    void stopClients() {
        clients.shutdownNow();
    }

    @Test
    void aHundredConcurrentMissesAcrossBothNodesCauseOneSourceQuery() throws SQLException {
        try (Connection blocker = closeGate()) {
            send(CLIENTS);
            blocker.rollback();
        }

        assertThatOneMissWasShared();
        assertThat(counter.sourceQueries()).isEqualTo(1);
    }

    /** The latecomers find a fill whose ticket is already void, and share it because it began within the bound. */
    @Test
    void sharingSurvivesATableThatIsWrittenAllTheTime() throws SQLException {
        // A node that had yet to analyse the query would wait for the lock before it opened a ticket.
        query(FIRST, question);
        try (Connection writer = POSTGRES.connect();
                Loop writes = Loop.start(Duration.ofMillis(5), () -> Sql.execute(writer, counter.increment()))) {
            awaitAChangeOnBothNodes();
            double before;
            try (Connection blocker = closeGate()) {
                send(1);
                Patience.until("the query is waiting at the gate", () -> POSTGRES.number(BLOCKED_QUERIES) > 0);
                awaitAChangeOnBothNodes();
                before = total("rekindle_source_queries");
                send(CLIENTS - 1);
                blocker.rollback();
            }

            assertThatOneMissWasShared();
            // PostgreSQL's own count would include the loader's, which now sees a result in demand.
            assertThat(total("rekindle_source_queries"))
                    .as("queries by the cache nodes")
                    .isEqualTo(before);
        }
    }

    private Connection closeGate() throws SQLException {
        Connection blocker = POSTGRES.begin();
        Sql.execute(blocker, "LOCK TABLE " + gate.table());
        return blocker;
    }

    /** To each node in turn. Returns once they have all arrived. */
    private void send(int requests) {
        for (int sent = 0; sent < requests; sent++) {
            Endpoint node = NODES.get(statuses.size() % NODES.size());
            statuses.add(CompletableFuture.supplyAsync(() -> cacheStatus(node), clients));
        }
        Patience.until("all are waiting", () -> total("rekindle_reads_waiting"), count -> count == statuses.size());
    }

    private void awaitAChangeOnBothNodes() {
        POSTGRES.execute(counter.increment());
        Question barrier = Counter.create(POSTGRES, "barrier").lenientQuestion().strict(true);
        NODES.forEach(node -> node.awaitHit(barrier));
    }

    private void assertThatOneMissWasShared() {
        assertThat(statuses.stream().map(CompletableFuture::join))
                .filteredOn(status -> !status.contains("; collapsed") && !status.contains("; hit"))
                .singleElement()
                .asString()
                .contains("fwd=miss");
    }

    private String cacheStatus(Endpoint node) {
        return query(node, question).body("rows[0][0]", equalTo(0)).extract().header("Cache-Status");
    }

    private static double total(String metric) {
        return NODES.stream().mapToDouble(node -> node.metric(metric)).sum();
    }
}
