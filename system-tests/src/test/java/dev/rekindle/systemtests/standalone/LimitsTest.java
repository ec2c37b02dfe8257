package dev.rekindle.systemtests.standalone;

import static dev.rekindle.systemtests.standalone.Shop.ENDPOINT;
import static dev.rekindle.systemtests.standalone.Shop.POSTGRES;
import static dev.rekindle.systemtests.standalone.Shop.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.client.ProblemException;
import dev.rekindle.client.RekindleClient;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Standalone;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Bounds on memory, on time and on the load that reaches the source. The service has a heap of 256 MB. */
class LimitsTest {
    private static final RekindleClient CLIENT = new RekindleClient(URI.create(ENDPOINT.url()), ENDPOINT.token());

    @BeforeEach
    void awaitCaching() {
        Shop.catchUp();
    }

    @Test
    void aResultLargerThanTheHeapStreamsThroughWhole() throws Exception {
        var request = new RekindleClient.Request("shop", "select repeat('x', 998) x from generate_series(1, 300000)");
        try (RekindleClient.Reply reply = CLIENT.query(request, RekindleClient.Format.CSV)) {
            assertThat(reply.cacheStatus()).contains("fwd=bypass; detail=too-large");
            assertThat(reply.body().transferTo(OutputStream.nullOutputStream())).isEqualTo(3 + 300_000 * 1_000L);
        }
    }

    @Test
    void callersWhoShareAnOversizedMissEachGetAllOfIt() {
        Question question = Question.of("select n, repeat('y', 100) from generate_series(1, 40000) n");
        List<CompletableFuture<Answer>> answers =
                Stream.generate(() -> Shop.askLater(question)).limit(4).toList();
        assertThat(answers)
                .allSatisfy(answer -> assertThat(
                                Json.read(((Outcome.Rows) answer.join().outcome()).json()))
                        .hasSize(40_000));
    }

    @Test
    void aStreamThatFailsNeverLooksWhole() throws Exception {
        var request = new RekindleClient.Request(
                "shop", "select repeat('x', 1000), 1 / (9000 - n) from generate_series(1, 9000) n");
        try (RekindleClient.Reply reply = CLIENT.query(request, RekindleClient.Format.CSV)) {
            assertThatThrownBy(() -> reply.body().readAllBytes()).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aRowTooLargeToHoldIsRefused() {
        assertProblem(Shop.query("select repeat('x', 20000000)"), 422, "result-too-large", "max-row-size");
    }

    @Test
    void largeRowsThatGrowSixfoldInJsonTakeTurns() {
        List<CompletableFuture<Long>> sizes = IntStream.range(0, 8)
                .mapToObj(caller -> CompletableFuture.supplyAsync(
                        () -> Unchecked.get(() -> {
                            var request =
                                    new RekindleClient.Request("shop", "select repeat(chr(1), 7000000), " + caller);
                            try (RekindleClient.Reply reply = CLIENT.query(request, RekindleClient.Format.JSON)) {
                                return reply.body().transferTo(OutputStream.nullOutputStream());
                            } catch (ProblemException refused) {
                                assertThat(refused.code()).isEqualTo("overloaded");
                                return 0L;
                            }
                        }),
                        task -> new Thread(task).start()))
                .toList();
        assertThat(sizes.stream().map(CompletableFuture::join))
                .allMatch(size -> size == 0 || size > 42_000_000)
                .anyMatch(size -> size > 0);
        assertThat(Shop.REKINDLE.program().isAlive()).isTrue();
    }

    @Test
    void aHungRekindleLosesItsLocks() throws SQLException {
        POSTGRES.execute("create table locked as select 1 n");
        try (Standalone hung = Standalone.start(POSTGRES.url());
                Connection holder = POSTGRES.begin()) {
            Sql.execute(holder, "lock table locked");
            new Thread(() -> hung.endpoint().ask(Question.of("select n from locked"))).start();
            POSTGRES.awaitRunning("from locked", 1);
            hung.program().pause();
            holder.rollback();
            Patience.until(
                    "the lock is free",
                    () -> POSTGRES.number("select count(*) from pg_locks where relation = 'locked'::regclass") == 0);
            assertThat(hung.program().isAlive()).isTrue();
        }
    }

    @Test
    void aHugeRowPassesThroughCapture() {
        POSTGRES.execute("create table blobs (body text)");
        Question question = Question.of("select sum(length(body)) from blobs");
        ENDPOINT.awaitHit(question);
        double epochs = ENDPOINT.metric("rekindle_epochs_total");
        POSTGRES.execute("insert into blobs values (repeat('x', 60000000))");
        assertThat(ENDPOINT.awaitHit(question.strict(true)).outcome()).isEqualTo(new Outcome.Rows("[[60000000]]"));
        assertThat(ENDPOINT.metric("rekindle_epochs_total")).isEqualTo(epochs);
    }

    @Test
    void aQueryIsCancelledOnlyWhenItsLastCallerLeaves() throws IOException {
        Question endless =
                Question.of("select count(*) endless from generate_series(1, 100000) a, generate_series(1, 100000) b");
        Socket first = Shop.send(endless);
        POSTGRES.awaitRunning("endless", 1);
        double started = ENDPOINT.metric("rekindle_source_queries_total");
        try (Socket latecomer = Shop.send(endless)) {
            Unchecked.sleep(Duration.ofSeconds(1));
            first.close();
            Unchecked.sleep(Duration.ofMillis(500));
            assertThat(latecomer.getInputStream().available()).isZero();
            POSTGRES.awaitRunning("endless", 1);
            assertThat(ENDPOINT.metric("rekindle_source_queries_total")).isEqualTo(started);
        }
        POSTGRES.awaitRunning("endless", 0);
    }

    @Test
    void aCallerWhoLeavesAStreamFreesItsConnection() throws IOException {
        try (Socket caller = Shop.send(
                Question.of("select generate_series(1, 2000000000) unread").to("tight"))) {
            assertThat(new String(caller.getInputStream().readNBytes(15), UTF_8))
                    .isEqualTo("HTTP/1.1 200 OK");
        }
        POSTGRES.awaitRunning("unread", 0);
        Patience.until("the pool is free", () -> ENDPOINT.metric("rekindle_pool_running\\{source=\"tight\"") == 0);
    }

    @Test
    void aSlowQueryTimesOutAndStopsAtTheSource() {
        assertProblem(
                Shop.query(Question.of("select pg_sleep(600) overdue").to("hasty")), 504, "query-timeout", "1000 ms");
        POSTGRES.awaitRunning("overdue", 0);
    }

    @Test
    void aFullPoolAndAFullQueueSaySoWhileHitsGoOn() throws IOException {
        Question cached = Question.of("select 'cached'").to("tight");
        ENDPOINT.awaitHit(cached);
        try (Socket hog = Shop.send(Question.of("select pg_sleep(600) hog").to("tight"))) {
            POSTGRES.awaitRunning("hog", 1);
            CompletableFuture<Answer> queued =
                    Shop.askLater(Question.of("select 'queued'").to("tight"));
            Patience.until("one waits", () -> ENDPOINT.metric("rekindle_pool_waiting\\{source=\"tight\"") == 1);
            assertThat(ENDPOINT.ask(Question.of("select 'refused'").to("tight"))
                            .outcome()
                            .toString())
                    .contains("503", "source-busy", "already waiting");
            assertThat(queued.join().outcome().toString())
                    .contains("503", "source-busy", "none came free within 3000 ms");
            ENDPOINT.awaitHit(cached);
            assertThat(hog.getInputStream().available()).isZero();
        }
        POSTGRES.awaitRunning("hog", 0);
    }

    @Test
    void aQueryThatWaitedForALockGetsTheNewColumns() throws SQLException {
        POSTGRES.execute("create table shifting as select 1 a");
        for (String sql : List.of("select * from shifting", "select *, array[a] from shifting")) {
            Question question = Question.of(sql).strict(true);
            ENDPOINT.awaitHit(question);
            POSTGRES.execute("update shifting set a = a + 1");
            try (Connection migration = POSTGRES.begin()) {
                Sql.execute(
                        migration, "alter table shifting add column c%d text default 'new'".formatted(sql.length()));
                CompletableFuture<Answer> waiting = Shop.askLater(question);
                POSTGRES.awaitRunning("shifting", 1);
                migration.commit();
                assertThat(waiting.join().outcome())
                        .isEqualTo(Shop.judged(question).outcome());
            }
        }
    }

    @Test
    void aMissKeepsItsParallelPlan() {
        POSTGRES.execute("""
                create table wide as select generate_series(1, 500000) n; analyze wide;
                create function backend(int) returns int stable parallel safe language plpgsql
                  as 'begin return pg_backend_pid(); end'""");
        Question backends = Question.of("select min(backend(n)) < max(backend(n)) from wide");
        Patience.until(
                "a worker takes part", () -> ENDPOINT.ask(backends).outcome(), new Outcome.Rows("[[true]]")::equals);
    }
}
