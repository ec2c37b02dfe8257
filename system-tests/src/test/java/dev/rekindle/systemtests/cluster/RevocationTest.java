package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.rekindle.systemtests.Grpc;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Proxy;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Service;
import dev.rekindle.testkit.Sql;
import dev.rekindle.v1.QueryRequest;
import io.grpc.StatusRuntimeException;
import io.restassured.response.Response;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No request that starts after a revoking call has returned gets the old rows. */
class RevocationTest extends OnCluster {
    private static final AtomicInteger CASES = new AtomicInteger();
    private static final String SECRET = "classified";
    private static final int READS_AFTERWARD = 10;

    private final String name = "revoked_" + CASES.incrementAndGet();
    private final Question question = Question.of("select secret from " + name + " where tick >= 0");

    enum Revocation {
        GRANT,
        DENIAL,
        RULE,
        MEMBERSHIP,
        NESTED_GROUP,
        TOKEN
    }

    /** Asks one node in one way, over and over. */
    private static final class Reader {
        final String way;
        final Queue<Long> sawOldRows = new ConcurrentLinkedQueue<>();
        final Queue<Long> sawNone = new ConcurrentLinkedQueue<>();
        final Loop loop;

        Reader(String way, BooleanSupplier getsOldRows) {
            this.way = way;
            loop = Loop.start(Duration.ofMillis(5), () -> {
                long sentAt = System.nanoTime();
                (getsOldRows.getAsBoolean() ? sawOldRows : sawNone).add(sentAt);
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void holdsOnBothNodesByEveryWayOfAsking(Revocation revocation) throws Exception {
        Endpoint user = define();
        String etag = query(user, question).extract().header("ETag");
        List<Reader> readers = new ArrayList<>();
        Deque<AutoCloseable> open = new ArrayDeque<>();
        long revokedAt;
        try {
            // Writes keep results going stale and fills being shared. The colleague keeps asking for the old rows.
            open.push(Loop.start(
                    Duration.ofMillis(40), () -> POSTGRES.execute("update " + name + " set tick = tick + 1")));
            Endpoint colleague = FIRST.as(name + "_colleague");
            open.push(Loop.start(Duration.ofMillis(5), () -> colleague.ask(question)));
            for (Service service : CLUSTER.cacheNodes()) {
                Endpoint node = service.endpoint();
                sessions(CLUSTER.pgPort(service), user.token(), open)
                        .forEach((way, ask) -> readers.add(new Reader(way + " on " + node.url(), ask)));
                ways(new Endpoint(node.port(), user.token()), etag, open)
                        .forEach((way, ask) -> readers.add(new Reader(way + " on " + node.url(), ask)));
            }
            readers.forEach(reader -> open.push(reader.loop));
            Patience.until(
                    "all see the rows", () -> readers.stream().allMatch(reader -> reader.sawOldRows.size() >= 3));

            revoke(revocation, user);
            long returnedAt = System.nanoTime();
            revokedAt = returnedAt;
            Patience.until(
                    "all have asked again",
                    () -> readers.stream()
                            .allMatch(reader -> Stream.concat(reader.sawNone.stream(), reader.sawOldRows.stream())
                                            .filter(sentAt -> sentAt - returnedAt > 0)
                                            .count()
                                    >= READS_AFTERWARD));
            assertThat(colleague.ask(question).outcome().toString()).contains(SECRET);
        } finally {
            for (AutoCloseable resource : open) {
                resource.close();
            }
        }
        readers.forEach(
                reader -> assertThat(reader.sawOldRows).as(reader.way).allMatch(sentAt -> sentAt - revokedAt < 0));
    }

    @Test
    void aFillThatBeganEarlierIsNotShared() throws Exception {
        Endpoint user = define();
        Endpoint onSecond = new Endpoint(SECOND.port(), user.token());
        // One read has the query screened, and is too few to have it warmed.
        query(user, question);
        POSTGRES.execute("update " + name + " set tick = 1");
        SECOND.awaitHit(Question.of("select 1").strict(true));
        FIRST.awaitHit(Question.of("select 1").strict(true));

        CompletableFuture<Answer> earlier;
        List<CompletableFuture<Answer>> later;
        try (Connection lock = POSTGRES.begin()) {
            Sql.execute(lock, "lock table " + name);
            earlier = askLater(user);
            POSTGRES.awaitBlocked(1);
            FIRST.apply("{kind: User, name: %s, groups: %<s_team, attributes: {level: 0}}".formatted(name));
            later = List.of(askLater(user), askLater(onSecond));
            POSTGRES.awaitBlocked(2);
        }
        assertThat(earlier.join().outcome().toString()).contains(SECRET);
        assertThat(later)
                .allSatisfy(answer -> assertThat(answer.join().outcome()).isEqualTo(new Outcome.Rows("[]")));
    }

    @Test
    void warmingEndsWithTheRightsOfThoseWhoAsked() {
        Endpoint user = define();
        String theirs = "min\\s*\\(\\s*tick.*" + name + "\\M";
        Question least = Question.of("select min(tick) from " + name).to(Cluster.LENIENT_SOURCE);
        FIRST.apply("{kind: Grant, name: %s_warm, on: Source/lenient, to: {users: %<s}, access: read-only}"
                .formatted(name));
        user.awaitHit(least);
        POSTGRES.execute("update " + name + " set tick = 1");
        Patience.until("it has been warmed", () -> POSTGRES.calls(theirs) >= 2);
        user.awaitHit(least.strict(true));

        FIRST.delete("Grant", name + "_warm");
        long calls = POSTGRES.calls(theirs);
        Question greatest = Question.of("select max(tick) from " + name).to(Cluster.LENIENT_SOURCE);
        FIRST.awaitHit(greatest);
        for (int tick = 2; tick <= 4; tick++) {
            String others = "max\\s*\\(\\s*tick.*" + name + "\\M";
            long before = POSTGRES.calls(others);
            POSTGRES.execute("update " + name + " set tick = " + tick);
            Patience.until("another's query has been warmed", () -> POSTGRES.calls(others) > before);
            FIRST.awaitHit(greatest.strict(true));
        }
        assertThat(POSTGRES.calls(theirs)).isEqualTo(calls);
    }

    @Test
    void aNodeThatIsCutOffFromTheRepositoryRefuses() {
        Endpoint user = define();
        try (Proxy link = Proxy.to(CLUSTER.repository().port());
                Service node = CLUSTER.startCacheNode(
                        "-Drekindle.repository.url=" + CLUSTER.repository().urlThrough(link.port()))) {
            Endpoint there = new Endpoint(node.endpoint().port(), user.token());
            assertThat(there.awaitHit(question).outcome().toString()).contains(SECRET);

            link.freeze();
            revoke(Revocation.GRANT, user);
            assertThat(there.ask(question).outcome().toString()).contains("503", "rights-unconfirmed");
            assertThat(node.endpoint()
                            .ask(question.with("rekindle.user", name))
                            .outcome()
                            .toString())
                    .contains("503", "rights-unconfirmed");

            link.thaw();
            Patience.until("it has caught up", () -> there.ask(question).outcome(), outcome -> {
                assertThat(outcome).isNotInstanceOf(Outcome.Rows.class);
                return outcome.equals(new Outcome.Refusal("3D000"));
            });
            node.program().stop();
        }
    }

    private Endpoint define() {
        POSTGRES.execute(
                "create table %s as select '%s'::text as secret, 1 as level, 0 as tick".formatted(name, SECRET));
        FIRST.apply("""
                {kind: User, name: NAME, groups: NAME_team, attributes: {level: 1}}
                ---
                {kind: User, name: NAME_colleague, attributes: {level: 1}}
                ---
                {kind: Group, name: NAME_team, groups: NAME_staff}
                ---
                {kind: Grant, name: NAME, on: Source/shop, to: {groups: NAME_staff}, access: read-only}
                ---
                {kind: Grant, name: NAME_colleague, on: Source/shop, to: {users: NAME_colleague}, access: read-only}
                ---
                {kind: Query, name: NAME, source: shop, sql: select secret from NAME where tick >= 0}
                ---
                {kind: Grant, name: NAME_saved, on: Query/NAME, to: {groups: NAME_staff}, access: read-only}
                ---
                {kind: Rule, name: NAME, source: shop, table: NAME, to: {groups: NAME_staff, users: NAME_colleague},
                 filter: "level <= :level"}
                """.replace("NAME", name));
        return FIRST.as(name);
    }

    private void revoke(Revocation revocation, Endpoint user) {
        Consumer<String> apply = yaml -> FIRST.apply(yaml.replace("NAME", name));
        switch (revocation) {
            case GRANT -> List.of(name, name + "_saved").forEach(grant -> FIRST.delete("Grant", grant));
            case DENIAL ->
                apply.accept("{kind: Grant, name: NAME_no, on: Source/shop, to: {users: NAME}, access: deny}");
            case RULE ->
                apply.accept(
                        "{kind: Rule, name: NAME_no, source: shop, table: NAME, to: {users: NAME}, masks: {secret: \"'*'\"}}");
            case MEMBERSHIP -> apply.accept("{kind: User, name: NAME, attributes: {level: 1}}");
            case NESTED_GROUP -> apply.accept("{kind: Group, name: NAME_team}");
            case TOKEN ->
                FIRST.delete("Token", Splitter.on('_').splitToList(user.token()).get(1));
        }
    }

    /** Each says whether it got the old rows. */
    private Map<String, BooleanSupplier> ways(Endpoint user, String etag, Deque<AutoCloseable> open) {
        Grpc grpc = new Grpc(user);
        open.push(grpc);
        QueryRequest request = QueryRequest.newBuilder()
                .setSource(question.source())
                .setSql(question.sql())
                .build();
        return Map.of(
                "REST",
                () -> user.ask(question).outcome().toString().contains(SECRET),
                "ETag",
                () -> post(user, "If-None-Match", etag).statusCode() == 304,
                "max-stale",
                () -> post(user, "Cache-Control", "max-stale").asString().contains(SECRET),
                "a saved query",
                () -> as(user).post("/v1/queries/" + name).asString().contains(SECRET),
                "gRPC",
                () -> {
                    try {
                        return grpc.stub().query(request).toString().contains(SECRET);
                    } catch (StatusRuntimeException refused) {
                        return false;
                    }
                });
    }

    /** The same on the PostgreSQL port, where each connection stays open. */
    private Map<String, BooleanSupplier> sessions(int port, String token, Deque<AutoCloseable> open)
            throws SQLException {
        String sql = question.sql();
        Map<String, BooleanSupplier> ways = new HashMap<>();
        for (List<String> way : List.of(
                List.of("select 1", sql),
                List.of("begin", sql),
                List.of("begin isolation level repeatable read", sql),
                List.of(
                        "declare c cursor with hold for select secret from " + name + ", generate_series(1, 30000)",
                        "fetch c"))) {
            Connection connection = DriverManager.getConnection(
                    "jdbc:postgresql://%s/shop".formatted(Ports.address(port)), name, token);
            open.push(connection);
            Sql.execute(connection, way.get(0));
            ways.put("PostgreSQL after " + way.get(0), () -> {
                try {
                    return Sql.query(connection, way.get(1)).toString().contains(SECRET);
                } catch (SQLException refused) {
                    return false;
                }
            });
        }
        return ways;
    }

    private Response post(Endpoint user, String header, String value) {
        return as(user).header(header, value).body(question.json()).post("/v1/query");
    }

    private CompletableFuture<Answer> askLater(Endpoint user) {
        return CompletableFuture.supplyAsync(() -> user.ask(question), task -> new Thread(task).start());
    }
}
