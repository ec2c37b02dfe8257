package dev.rekindle.systemtests.survival;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.client.RekindleClient;
import dev.rekindle.systemtests.Grpc;
import dev.rekindle.systemtests.cluster.Counter;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Fleet;
import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import dev.rekindle.v1.QueryRequest;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestartTest extends OnFleet {
    private static final int RESULTS = 60;

    @Test
    void aNodeThatIsToldToStopFinishesWhatItHasBegunOnEveryProtocol() throws Exception {
        Fleet.Member node = FLEET.members(Fleet.Role.CACHE).get(0);
        FLEET.source().execute("create table draining as select 41 as n");
        RekindleClient client = new RekindleClient(URI.create(FIRST.url()), FIRST.token());
        try (Connection lock = FLEET.source().begin();
                Connection idle = connect(node);
                Connection busy = connect(node);
                Connection inTransaction = connect(node);
                Grpc grpc = new Grpc(FIRST);
                var watch = client.watch(new RekindleClient.Request("shop", "select 1"), null)) {
            watch.next();
            Sql.execute(inTransaction, "begin");
            Sql.execute(lock, "lock table draining");
            CompletableFuture<Answer> rest = later(() -> FIRST.ask(Question.of("select n + 1 from draining")));
            QueryRequest request = QueryRequest.newBuilder()
                    .setSource("shop")
                    .setSql("select n + 1000 from draining")
                    .build();
            CompletableFuture<String> call =
                    later(() -> grpc.stub().query(request).toString());
            CompletableFuture<Long> statement = later(() -> Sql.number(busy, "select n + 3 from draining"));
            FLEET.source().awaitBlocked(3);

            node.program().terminate();
            assertThatThrownBy(watch::next).hasMessageContaining("shutting down");
            Patience.until(
                    "it says that it is not ready",
                    () -> as(FIRST).get("/q/health/ready").statusCode() == 503);
            Patience.until("the idle session is over", () -> !Unchecked.get(() -> idle.isValid(0)));
            assertThatThrownBy(() -> connect(node)).hasMessageContaining("shutting down");
            lock.rollback();

            assertThat(rest.join().outcome()).isEqualTo(Counter.rows(42));
            assertThat(call.join()).contains("1041");
            assertThat(statement.join()).isEqualTo(44);
            // Long enough for it to have gone, had it not waited for the transaction.
            Unchecked.sleep(Duration.ofSeconds(1));
            assertThat(Sql.number(inTransaction, "select n from draining")).isEqualTo(41);
            Sql.execute(inTransaction, "commit");
            Patience.until("it has exited", () -> !node.program().isAlive());
        }
        assertThat(node.program().log().text()).doesNotContain("Timed out waiting for graceful shutdown");
    }

    @Test
    void aRollingRestartFailsNoRequestAndKeepsTheHits() {
        FLEET.source().execute("create table rolling as select generate_series(0, %s) as id".formatted(2 * RESULTS));
        IntStream.range(0, 2 * RESULTS)
                .forEach(id -> NODES.get(id % NODES.size()).awaitHit(question(id)));
        Queue<Answer> answers = new ConcurrentLinkedQueue<>();
        AtomicInteger sent = new AtomicInteger();
        Loop client = Loop.start(Duration.ofMillis(3), () -> {
            int turn = sent.incrementAndGet();
            int id = ThreadLocalRandom.current().nextInt(RESULTS);
            Answer answer = NODES.get(turn % NODES.size()).ask(question(id));
            if (answer.outcome() instanceof Outcome.Failure) {
                answer = NODES.get((turn + 1) % NODES.size()).ask(question(id));
            }
            assertThat(answer.outcome()).isEqualTo(Counter.rows(id));
            answers.add(answer);
        });
        try (client) {
            for (Fleet.Member node : FLEET.members(Fleet.Role.CACHE)) {
                node.program().stop();
                node.program().start();
            }
        }

        // Nobody has asked for these since, so only the nodes' handing them over can have kept them.
        long kept = IntStream.range(RESULTS, 2 * RESULTS)
                .filter(id -> FIRST.ask(question(id)).isHit())
                .count();
        long hits = answers.stream().filter(Answer::isHit).count();
        System.out.printf(
                "Rolling restart: %d hits in %d reads, and %d of %d unread results kept%n",
                hits, answers.size(), kept, RESULTS);
        assertThat(hits).isGreaterThanOrEqualTo(answers.size() * 9L / 10);
        assertThat(kept).isGreaterThanOrEqualTo(RESULTS * 9L / 10);
    }

    private static Question question(int id) {
        return Question.of("select id from rolling where id = " + id);
    }

    private static Connection connect(Fleet.Member node) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://%s/shop".formatted(Ports.address(FLEET.pgPort(node))), "admin", FIRST.token());
    }
}
