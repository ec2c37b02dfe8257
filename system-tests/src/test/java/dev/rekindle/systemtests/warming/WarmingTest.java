package dev.rekindle.systemtests.warming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.client.CatalogClient;
import dev.rekindle.client.RekindleClient;
import dev.rekindle.systemtests.cluster.Counter;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Commands;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Repository;
import dev.rekindle.testkit.Scratch;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Standalone;
import dev.rekindle.testkit.Unchecked;
import io.restassured.RestAssured;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WarmingTest {
    private static final Postgres POSTGRES = Postgres.start();
    private static final Scratch DISK = Scratch.create("results");
    private static final Standalone REKINDLE = Standalone.start(
            POSTGRES.url(),
            "--set=rekindle.sources.shop.staleness-bound=30s",
            "--set=rekindle.results.memory=4M",
            "--set=rekindle.results.disk-path=" + DISK.path());
    private static final Endpoint ADMIN = REKINDLE.endpoint();
    private static final RekindleClient CLIENT = new RekindleClient(URI.create(ADMIN.url()), ADMIN.token());

    @BeforeEach
    void resetTheSource() {
        define("");
    }

    @AfterAll
    static void stop() {
        REKINDLE.close();
        POSTGRES.close();
        DISK.close();
    }

    @Test
    void aRestrictedUsersResultIsWarmedAfterDdlOthersEditsAndARestartButNotOnceRevoked() {
        POSTGRES.execute("create table sales as select n as store, 10 * n as amount from generate_series(1, 3) n");
        ADMIN.apply("""
                {kind: User, name: ana, attributes: {store: 1}}
                ---
                {kind: User, name: bo, attributes: {store: 2}}
                ---
                {kind: Grant, name: both, on: Source/shop, to: {users: [ana, bo]}, access: read-only}
                ---
                {kind: Rule, name: own, source: shop, table: sales, to: {users: [ana, bo]}, filter: "store in (:store)"}""");
        Endpoint ana = ADMIN.as("ana");
        Question total = Question.of("select sum(amount) from sales").with("TimeZone", "Asia/Tokyo");
        ADMIN.as("bo").awaitHit(total);
        ana.awaitHit(total);
        Patience.until(
                "both are in the history", () -> ADMIN.get("/v1/history").body().contains("\"ana\""));
        ADMIN.apply("{kind: User, name: bo, disabled: true, attributes: {store: 2}}");
        long before = sums();

        POSTGRES.execute(
                "begin; truncate sales; alter table sales add note text; insert into sales values (1, 7), (2, 8); commit");
        Patience.until("it has been warmed", () -> sums() > before);
        assertThat(ana.awaitHit(total).outcome()).isEqualTo(Counter.rows(7));
        assertThat(sums()).isEqualTo(before + 1);

        REKINDLE.program().stop();
        REKINDLE.program().start();
        Patience.until("the run at the start is done", () -> latestRun("start").equals("succeeded"));
        Answer first = ana.ask(total);
        assertThat(first.isHit()).isTrue();
        assertThat(first.outcome()).isEqualTo(Counter.rows(7));
        assertThat(sums()).isEqualTo(before + 2);
    }

    @Test
    void aRunKeepsToTheBudgetAndCanBeCancelled() throws Exception {
        define("warming: {timePerHour: 0s}, backgroundQueries: 1");
        List<Counter> counters = IntStream.range(0, 3)
                .mapToObj(n -> Counter.create(POSTGRES, "asked"))
                .toList();
        counters.forEach(counter -> ADMIN.awaitHit(counter.question()));
        Patience.until(
                "they are in the history",
                () -> ADMIN.get("/v1/history").body().contains(counters.get(2).table()));
        counters.forEach(counter -> POSTGRES.execute(counter.increment()));
        ADMIN.awaitHit(Question.of("select 1").strict(true));

        long id = CLIENT.catalog().warm("shop").id();
        Patience.until("it has counted its queries", () -> run(id).total() >= counters.size());
        assertThat(run(id).done()).isZero();
        CLIENT.catalog().cancelRun(id);
        Patience.until("it is cancelled", () -> run(id).state().equals("cancelled"));
        assertThat(POSTGRES.calls("max.*asked_")).isEqualTo(counters.size());

        try (Connection lock = POSTGRES.begin()) {
            for (Counter counter : counters) {
                Sql.execute(lock, "lock table " + counter.table());
            }
            define("backgroundQueries: 1");
            POSTGRES.awaitBlocked(1);
            Patience.until("the others wait", () -> ADMIN.metric("rekindle_warming_due") >= 2);
        }
        String output = Commands.run(
                DISK.path(),
                List.of(
                        "env",
                        "REKINDLE_URL=" + ADMIN.url(),
                        "REKINDLE_TOKEN=" + ADMIN.token(),
                        Repository.file("bin/rekindle").toString(),
                        "warm",
                        "shop"));
        assertThat(output).contains("succeeded", "Failed: 0");
        assertThat(counters)
                .map(counter -> ADMIN.ask(counter.question()))
                .allMatch(answer -> answer.isHit() && answer.outcome().equals(Counter.rows(1)));
    }

    @Test
    void aScheduleAsksForRunsAndBadInputIsRefused() {
        define("warming: {every: 1s, at: ['Mon-Fri 07:30 Europe/Berlin']}");
        Patience.until("one has ended", () -> latestRun("schedule").equals("succeeded"));

        assertThatThrownBy(() -> define("warming: {at: ['7 am']}")).hasMessageContaining("warming.at[0]");
        assertThatThrownBy(() -> define("warming: {zone: Mars}")).hasMessageContaining("warming.zone");
        assertThatThrownBy(() -> CLIENT.catalog().warm("nowhere")).hasMessageContaining("nowhere");
        ADMIN.apply("{kind: User, name: cy}");
        RekindleClient user =
                new RekindleClient(URI.create(ADMIN.url()), ADMIN.as("cy").token());
        assertThatThrownBy(() -> user.catalog().warm("shop")).hasMessageContaining("administrator");
    }

    @Test
    void admissionFollowsTheSourceAndTheSavedQuery() {
        Question question = Counter.create(POSTGRES, "admitted").question();
        define("properties: {admission: none}");
        assertThat(ADMIN.ask(question).cacheStatus()).contains("detail=switched-off");
        define("properties: {admission: auto, admitAbove: 1h}");
        Patience.until(
                "it is too quick", () -> ADMIN.ask(question).cacheStatus().contains("detail=not-admitted"));
        assertThat(ADMIN.ask(question).cacheStatus()).contains("detail=not-admitted");
        define("properties: {admission: auto, admitAbove: 2ms}");
        assertThat(ADMIN.awaitHit(Question.of("select count(*) from generate_series(1, 300000)"))
                        .outcome())
                .isEqualTo(Counter.rows(300_000));
    }

    @Test
    void theDiskServesWhatMemoryCannotHoldUntilAChangeOrAPurge() throws Exception {
        define("properties: {warm: false}");
        Counter counter = Counter.create(POSTGRES, "spilt");
        List<Question> large = IntStream.range(0, 30)
                .mapToObj(n -> Question.of("select n, repeat('x', %d) from %s".formatted(200_000 + n, counter.table())))
                .toList();
        large.forEach(ADMIN::awaitHit);
        assertThat(large).map(ADMIN::ask).allMatch(Answer::isHit);
        assertThat(resultFiles()).isGreaterThan(large.size() / 2);

        POSTGRES.execute(counter.increment());
        for (Question question : large) {
            assertThat(ADMIN.awaitHit(question.strict(true)).outcome().toString())
                    .contains("[[1,");
        }

        RestAssured.given()
                .header("Authorization", "Bearer " + ADMIN.token())
                .body(Json.write(Map.of("source", "shop", "tables", List.of(counter.table()))))
                .post(ADMIN.url() + "/v1/purge")
                .then()
                .statusCode(204);
        assertThat(resultFiles()).isZero();
    }

    private static void define(String fields) {
        ADMIN.apply("{kind: Source, name: shop, " + fields + "}");
    }

    private static long sums() {
        return POSTGRES.calls("sum\\s*\\(.*amount");
    }

    private static CatalogClient.Run run(long id) {
        return Unchecked.get(() -> CLIENT.catalog().run(id));
    }

    private static String latestRun(String cause) {
        return Unchecked.get(() -> CLIENT.catalog().runs(Map.of("job", "warming"), 100)).stream()
                .filter(run -> run.cause().equals(cause) && run.ended() != null)
                .map(CatalogClient.Run::state)
                .findFirst()
                .orElse("");
    }

    private static long resultFiles() throws IOException {
        try (Stream<Path> all = Files.list(DISK.path().resolve("rekindle-results"))) {
            return all.filter(path -> path.toString().endsWith(".result")).count();
        }
    }
}
