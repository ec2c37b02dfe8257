package dev.rekindle.systemtests.oversight;

import static dev.rekindle.systemtests.oversight.Observed.ADMIN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.client.RekindleClient;
import dev.rekindle.client.Watch;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Repository;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sources on a server that cannot be streamed. Each test has a source, and so a role and connections, of its own. */
class TrackingTest {
    private static final Postgres PLAIN = Postgres.start("wal_level = replica");
    private static final AtomicInteger CREATED = new AtomicInteger();
    private static final String SLOW = "properties: {refreshEvery: 1h}";

    private final String name = "tracked_" + CREATED.incrementAndGet();
    private final String sum = "select sum(n) from " + name;
    private final Question question = Question.of(sum).to(name);
    private final Deque<List<String>> defined = new ArrayDeque<>();
    private final Path password;

    TrackingTest(@TempDir Path directory) throws IOException {
        String secret = UUID.randomUUID().toString();
        password = Files.writeString(directory.resolve("password"), secret);
        PLAIN.executeAsSuperuser("create role %s login password '%s'".formatted(name, secret));
        table(name);
        defined.push(List.of("Source", name));
    }

    @AfterEach
    void deleteDefinitions() {
        defined.forEach(entity -> ADMIN.delete(entity.get(0), entity.get(1)));
    }

    @Test
    void aSourceWithNoStreamIsCachedOnlyOnceItsTrackingIsChosen() {
        define();
        Patience.until(
                "the answer names the fix",
                () -> post("/v1/query", question.json()).header("Rekindle-Explanation"),
                text -> text != null && text.contains("wal_level") && text.contains("set its tracking"));
        define("tracking: timer", SLOW);
        ADMIN.awaitHit(question);
        long changedAt = insert();

        Answer behind = Patience.until("it is well past the watermark", () -> ADMIN.ask(question), answer -> {
            assertThat(answer.isHit()).isTrue();
            return answer.sentAt() - changedAt > Duration.ofSeconds(1).toNanos();
        });
        assertThat(behind.outcome()).isEqualTo(rows(1));
        assertThat(behind.staleness().orElseThrow()).isGreaterThan(Duration.ofSeconds(1));
        assertThat(ADMIN.metric("rekindle_audit_comparisons_total.*" + name)).isZero();

        Answer strict = ADMIN.ask(question.strict(true));
        assertThat(strict.isHit()).isFalse();
        assertThat(strict.outcome()).isEqualTo(rows(2));
        awaitHitOf(2);

        insert();
        post("/v1/invalidate", Json.write(Map.of("source", name, "tables", List.of(name))));
        assertThat(ADMIN.ask(question).outcome()).isEqualTo(rows(3));
        ADMIN.awaitHit(Question.of(sum + " where current_date > '2000-01-01'").to(name));
    }

    @Test
    void aTimerRefreshesAheadOfItsReadersAndDropsWhatGoesUnread() {
        define("tracking: timer", SLOW);
        ADMIN.awaitHit(question);
        insert();
        define("tracking: timer", "properties: {refreshEvery: 0}");
        Patience.until("it is refreshed", () -> {
            Answer answer = ADMIN.ask(question);
            assertThat(answer.isHit()).as("no reader waits").isTrue();
            return answer.outcome().equals(rows(2));
        });

        define("tracking: timer", "properties: {refreshEvery: 300ms, idleAfter: 1s}");
        ADMIN.awaitHit(question);
        Patience.until(
                "it is dropped", () -> metric("rekindle_tickets") == 0 && metric("rekindle_refreshes_planned") == 0);
        assertThat(ADMIN.ask(question).has("fwd=miss")).isTrue();
    }

    @Test
    void aWatchReadsAgainWhenItsResultIsTooOld() throws IOException, InterruptedException {
        define("tracking: timer", "properties: {maxAge: 1s, warm: false}");
        ADMIN.awaitHit(question);
        RekindleClient client = new RekindleClient(URI.create(ADMIN.url()), ADMIN.token());
        try (Watch watch = client.watch(new RekindleClient.Request(name, sum), null)) {
            assertThat(watch.next().result().path("rows")).hasToString("[[1]]");
            insert();
            assertThat(watch.next().result().path("rows")).hasToString("[[2]]");
        }
    }

    @Test
    void eachSavedQueryHasItsOwnMaximumAgeEvenIfRefreshingHangs() throws SQLException {
        define("tracking: events", SLOW);
        add("Folder", "brief", "properties: {maxAge: 1s, warm: false}");
        add("Query", "brief", "folder: brief, source: %s, sql: '%s'".formatted(name, sum));
        add("Query", "patient", "source: %s, sql: '%s'".formatted(name, sum));
        Patience.until("it is cached", () -> isHit(post("/v1/queries/patient", "")));
        insert();
        Patience.until("it is old", () -> staleness(post("/v1/queries/patient", "")) > 1_500);
        assertThat(post("/v1/queries/patient", "").asString()).contains("[[1]]");
        Response brief = request().header("Cache-Control", "max-stale").post("/v1/queries/brief");
        assertThat(isHit(brief)).isFalse();
        assertThat(brief.asString()).contains("[[2]]");

        add("Query", "eager", "source: %s, sql: '%s', properties: {refreshEvery: 0}".formatted(name, sum));
        Patience.until("it is cached", () -> isHit(post("/v1/queries/eager", "")));
        try (Connection lock = PLAIN.begin()) {
            Sql.execute(lock, "lock table " + name);
            long lockedAt = System.nanoTime();
            Patience.until("it ages while its refresh waits", () -> {
                long since = NANOSECONDS.toMillis(System.nanoTime() - lockedAt);
                assertThat(staleness(post("/v1/queries/eager", ""))).isGreaterThanOrEqualTo(since);
                return since > 1_000;
            });
        }
    }

    @Test
    void oneProbeServesItsTablesAndItsFailureStopsOnlyTheirHits() {
        table(name + "_other");
        table(name + "_marker");
        define(
                "tracking: probe",
                SLOW,
                "probes: [{tables: [%1$s], sql: 'select max(n) from %1$s_marker', every: 250ms}]".formatted(name));
        Question other = Question.of(sum + "_other").to(name);
        Question count = Question.of("select count(*) from " + name).to(name);
        ADMIN.awaitHit(other);
        assertThat(metric("rekindle_probes_total"))
                .as("nothing reads its tables")
                .isZero();

        ADMIN.awaitHit(question);
        ADMIN.awaitHit(count);
        insert();
        double polls = metric("rekindle_probes_total");
        Patience.until("it is polled", () -> metric("rekindle_probes_total") > polls + 1);
        assertThat(ADMIN.ask(question).outcome())
                .as("its answer has not changed")
                .isEqualTo(rows(1));
        PLAIN.execute("update %s_marker set n = 2".formatted(name));
        awaitHitOf(2);
        assertThat(ADMIN.ask(count).outcome()).isEqualTo(rows(2));

        PLAIN.execute("alter table %1$s_marker rename to %1$s_gone".formatted(name));
        Patience.until("its hits stop", () -> ADMIN.ask(question).has("detail=not-tracking"));
        assertThat(request().get("/v1/sources").asString()).contains("The probe of " + name, "does not exist");
        assertThat(ADMIN.ask(other).isHit()).isTrue();
        PLAIN.execute("alter table %1$s_gone rename to %1$s_marker".formatted(name));
        awaitHitOf(2);
    }

    @Test
    void quietHoursLeaveTheSourceAloneAndServeWhatIsYoungEnough() {
        String probed = "tracking: probe\nproperties: {refreshEvery: 0, maxAge: 1h}\n"
                + "probes: [{sql: '%s', every: 250ms}]".formatted(sum);
        define(probed);
        ADMIN.awaitHit(question);
        define(probed, "quietHours: ['00:00-24:00 UTC']");
        ADMIN.awaitHit(question);
        Patience.until("every connection is closed", () -> connections() == 0);
        double refreshes = metric("rekindle_refreshes_total");
        double polls = metric("rekindle_probes_total");
        long changedAt = insert();

        Patience.until("some time has passed", () -> {
            Answer answer = ADMIN.ask(question);
            long since = answer.sentAt() - changedAt;
            assertThat(answer.outcome()).isEqualTo(rows(1));
            assertThat(answer.staleness().orElseThrow().toNanos()).isGreaterThan(since);
            assertThat(connections()).isZero();
            return since > Duration.ofSeconds(1).toNanos();
        });
        assertThat(metric("rekindle_refreshes_total")).isEqualTo(refreshes);
        assertThat(metric("rekindle_probes_total")).isEqualTo(polls);
        assertThat(ADMIN.ask(question.strict(true)).outcome()).isEqualTo(rows(2));
        Patience.until("the reader's connection is closed too", () -> connections() == 0);

        insert();
        define(probed);
        awaitHitOf(3);
    }

    @Test
    void aRightThatIsTakenAwayEndsItsResultsAndTheirRefreshing() {
        define("tracking: timer", "properties: {refreshEvery: 0}");
        add("User", name, "disabled: false");
        add("Grant", name, "on: Source/%1$s, to: {users: [%1$s]}, access: read-only".formatted(name));
        Endpoint user = ADMIN.as(name);
        user.awaitHit(question);
        Patience.until("it is being refreshed", () -> metric("rekindle_refreshes_total") > 0);
        add("Rule", name, "source: %1$s, table: %1$s, to: {users: [%1$s]}, filter: 'n > 1'".formatted(name));
        Patience.until("nothing is refreshed for the old right", () -> metric("rekindle_refreshes_planned") == 0);
        assertThat(user.ask(question).outcome()).isEqualTo(new Outcome.Rows("[[null]]"));

        user.awaitHit(question);
        PLAIN.execute("revoke select on %1$s from %1$s".formatted(name));
        Patience.until(
                "the failed refresh ends it", () -> user.ask(question).outcome(), Outcome.Refusal.class::isInstance);
        assertThat(PLAIN.number("select count(*) from pg_replication_slots")).isZero();
    }

    @Test
    void settingsChooseTheTrackingTooAndTheDoctorDescribesIt() {
        define("tracking: events", "quietHours: Mon-Sun UTC");
        ADMIN.awaitHit(question);
        ADMIN.awaitHit(Question.of("select 'configured'").to("warehouse"));
        ProcessBuilder doctor =
                new ProcessBuilder(Repository.file("bin/rekindle").toString(), "doctor");
        doctor.environment().putAll(Map.of("REKINDLE_URL", ADMIN.url(), "REKINDLE_ADMIN_TOKEN", ADMIN.token()));
        assertThat(Unchecked.get(
                        () -> new String(doctor.start().getInputStream().readAllBytes(), UTF_8)))
                .contains(
                        "warehouse: cached by probe. Results are refreshed every 2700 s, and served up to 3600 s old.")
                .containsPattern(name + ": cached by events.*quiet hours");

        Map.of(
                        "tracking: probe", "must give a query to poll",
                        "tracking: timer\nprobes: [{sql: select 1}]", "only with tracking: probe",
                        "tracking: probe\nprobes: [{sql: select 1, every: 0}]", "probes[0].every",
                        "tracking: timer\nquietHours: Mon 20:00-06:00", "must end with a zone",
                        "properties: {refreshEvery: 1h, maxAge: 1m}", "properties.maxAge")
                .forEach((fields, fault) ->
                        assertThatThrownBy(() -> define(fields)).hasMessageContaining(fault));
    }

    private void table(String table) {
        PLAIN.execute("create table %1$s as select 1 n; grant select on %1$s to %2$s".formatted(table, name));
    }

    /** Returns a moment after the commit. */
    private long insert() {
        PLAIN.execute("insert into %s values (1)".formatted(name));
        return System.nanoTime();
    }

    private void define(String... fields) {
        ADMIN.apply("""
                kind: Source
                name: %1$s
                url: postgresql://%1$s@127.0.0.1:%2$d/shop
                password: file:%3$s
                stalenessBound: 20s
                %4$s
                """.formatted(name, PLAIN.port(), password, String.join("\n", fields)));
    }

    private void add(String kind, String entity, String fields) {
        ADMIN.apply("{kind: %s, name: %s, %s}".formatted(kind, entity, fields));
        defined.push(List.of(kind, entity));
    }

    private void awaitHitOf(int total) {
        Patience.until(
                "it has a hit of " + total,
                () -> ADMIN.ask(question),
                answer -> answer.isHit() && answer.outcome().equals(rows(total)));
    }

    private double metric(String metric) {
        return ADMIN.metric("%s\\{.*source=\"%s\"".formatted(metric, name));
    }

    private long connections() {
        return PLAIN.number("select count(*) from pg_stat_activity where usename = '%s'".formatted(name));
    }

    private static Outcome rows(int total) {
        return new Outcome.Rows("[[" + total + "]]");
    }

    private static RequestSpecification request() {
        return RestAssured.given()
                .baseUri(ADMIN.url())
                .header("Authorization", "Bearer " + ADMIN.token())
                .contentType("application/json");
    }

    private static Response post(String path, String body) {
        return request().body(body).post(path);
    }

    private static boolean isHit(Response response) {
        return response.header("Cache-Status").contains("; hit");
    }

    private static long staleness(Response response) {
        return Long.parseLong(response.header("Rekindle-Staleness-Ms"));
    }
}
