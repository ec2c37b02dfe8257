package dev.rekindle.systemtests.survival;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import dev.rekindle.systemtests.cluster.Counter;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Authority;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Fleet;
import dev.rekindle.testkit.LdapServer;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When one replica is lost, another does its work. */
class TakeoverTest extends OnFleet {
    private static final List<Fleet.Member> LOADERS = FLEET.members(Fleet.Role.LOADER);
    private static final int WARMED = 20;

    @Test
    void aFrozenInvalidatorLosesTheSlot() {
        Program frozen = FLEET.capturing().program();
        Counter counter = Counter.create(FLEET.source(), "frozen");
        counter.awaitHitOf(0, FIRST);
        frozen.pause();
        try {
            FLEET.source().execute(counter.increment());
            NODES.forEach(node -> counter.awaitHitOf(1, node));
        } finally {
            frozen.resume();
        }
        assertThat(FLEET.capturing().program()).isNotSameAs(frozen);
    }

    @Test
    void aSourceWithNoStreamIsTakenOverAndItsResultsAreDatedAlikeOnEveryNode(@TempDir Path directory)
            throws IOException {
        String secret = UUID.randomUUID().toString();
        FLEET.source().executeAsSuperuser("create role timed login in role app password '%s'".formatted(secret));
        Counter counter = Counter.create(FLEET.source(), "timed");
        Question question = counter.question().to("timed");
        FIRST.apply("""
                {kind: Source, name: timed, url: 'postgresql://timed@127.0.0.1:%d/shop', password: 'file:%s',
                 tracking: timer, properties: {refreshEvery: 1s, maxAge: 10m}}
                """.formatted(FLEET.source().port(), Files.writeString(directory.resolve("password"), secret)));
        try {
            NODES.forEach(node -> node.awaitHit(question));
            Program holder = FLEET.members(Fleet.Role.INVALIDATION).stream()
                    .filter(member -> member.endpoint().metric("rekindle_capturing.*\"timed\"") > 0)
                    .collect(MoreCollectors.onlyElement())
                    .program();
            holder.pause();
            try {
                Patience.until("hits stop", () -> !FIRST.ask(question).isHit());
                NODES.forEach(node -> node.awaitHit(question));
            } finally {
                holder.resume();
            }
            FLEET.source().execute(counter.increment());
            long changedAt = System.nanoTime();
            for (Endpoint node : NODES) {
                Patience.until("it has the refreshed result", () -> {
                    Answer answer = node.ask(question);
                    boolean refreshed = answer.outcome().equals(new Outcome.Rows("[[1]]"));
                    assertThat(answer.staleness().orElseThrow().toNanos())
                            .isGreaterThanOrEqualTo(refreshed ? 0 : answer.sentAt() - changedAt);
                    return refreshed && answer.isHit();
                });
            }
        } finally {
            FIRST.delete("Source", "timed");
        }
    }

    @Test
    void anInvalidatorThatCannotReachKafkaLeavesTheSlotAlone() {
        Fleet.Member holder = FLEET.capturing();
        double epochs = holder.endpoint().metric("rekindle_epochs_total");
        Runnable repair = FLEET.cutOff(holder, Set.of(Fleet.Remote.BROKER));
        try {
            awaitCaching();
            assertThat(holder.endpoint().metric("rekindle_epochs_total")).isEqualTo(epochs);
        } finally {
            repair.run();
        }
    }

    @Test
    void aFailoverDropsLostCommitsAndEndsTheOldPrimarysQueries() throws SQLException {
        Counter counter = Counter.create(FLEET.source(), "lost");
        Counter locked = Counter.create(FLEET.source(), "locked");
        Postgres standby = FLEET.source().standby();
        standby.promote();
        FLEET.source().execute(counter.increment());
        NODES.forEach(node -> counter.awaitHitOf(1, node));
        try (Connection lock = FLEET.source().begin()) {
            Sql.execute(lock, "lock table " + locked.table());
            CompletableFuture<Answer> stranded = later(() -> FIRST.ask(locked.question()));
            FLEET.source().awaitBlocked(1);

            FLEET.failOverTo(standby);

            NODES.forEach(node -> counter.awaitHitOf(0, node));
            assertThat(stranded.join().outcome().toString()).containsAnyOf("source-unavailable", "[[0]]");
        }
    }

    @Test
    void loadersShareTheWarmingAndCoverForEachOther() {
        FLEET.source()
                .execute("create table warmed as select id, 0 as n from generate_series(1, %s) id".formatted(WARMED));
        LOADERS.forEach(loader ->
                Patience.until("it knows of both", () -> loader.endpoint().metric("rekindle_workers") == 2));
        assertWarmed(0);
        double[] before =
                LOADERS.stream().mapToDouble(TakeoverTest::sourceQueries).toArray();
        changeAndAwaitWarming();
        assertThat(sourceQueries(LOADERS.get(0))).isGreaterThan(before[0]);
        assertThat(sourceQueries(LOADERS.get(1))).isGreaterThan(before[1]);
        assertWarmed(1);

        LOADERS.get(0).program().pause();
        try {
            changeAndAwaitWarming();
            assertWarmed(2);
        } finally {
            LOADERS.get(0).program().resume();
        }
    }

    @Test
    void eitherLoaderSyncsTheDirectory() {
        try (Authority authority = new Authority();
                LdapServer ldap = new LdapServer(authority.issue("localhost"))) {
            ldap.addUser("first");
            FIRST.apply("""
                    {kind: Provider, name: fleet, userPrefix: fleet-, ldap: {url: '%s', caFile: '%s', bindDn: cn=reader,
                     bindPassword: '%s', users: {base: '%s'}, syncEvery: 1s}}
                    """.formatted(ldap.ldapsUrl(), authority.file(), ldap.readerSecret(), LdapServer.PEOPLE));
            Set<String> workers = new HashSet<>();
            for (Fleet.Member loader : LOADERS) {
                Runnable repair = FLEET.cutOff(loader, Set.of(Fleet.Remote.REPOSITORY));
                try {
                    String user = "user" + loader.peerPort();
                    ldap.addUser(user);
                    Patience.until("the other has synced", () -> has(FIRST, "User/fleet-" + user));
                    workers.add(as(FIRST).get("/v1/runs?subject=fleet").path("runs.find { it.worker }.worker"));
                } finally {
                    repair.run();
                }
            }
            FIRST.delete("Provider", "fleet");
            assertThat(workers).hasSize(2);
        }
    }

    @Test
    void aRestoredRepositoryIsFollowedByEveryNode() {
        FIRST.apply("""
                {kind: User, name: restored}
                ---
                {kind: Grant, name: restored, on: Source/shop, to: {users: restored}, access: read-only}""");
        String token = FIRST.as("restored").token();
        FLEET.repository().dump();
        FIRST.delete("Grant", "restored");
        FIRST.apply("{kind: Folder, name: since}");

        FLEET.repository().restore();

        for (Endpoint node : NODES) {
            node.withToken(token).awaitHit(Question.of("select 1"));
            assertThat(has(node, "Folder/since")).isFalse();
        }
        FIRST.apply("{kind: Folder, name: afterward}");
        assertThat(NODES).allMatch(node -> has(node, "Folder/afterward"));
    }

    /** Otherwise the other tests would show less than they seem to. */
    @Test
    void theFleetsClocksDisagreeAndItsNetworkCanSplit() {
        double now = System.currentTimeMillis() / 1e3;
        assertThat(LOADERS.get(0).endpoint().metric("process_start_time_seconds"))
                .isGreaterThan(now + 3_600);
        Runnable repair = FLEET.cutOff(LOADERS.get(0), Set.of(Fleet.Remote.PEERS));
        try {
            Patience.until("it is alone", () -> LOADERS.get(0).endpoint().metric("rekindle_cluster_members") == 1);
        } finally {
            repair.run();
        }
    }

    private static boolean has(Endpoint node, String entity) {
        return as(node).get("/v1/catalog/" + entity).statusCode() == 200;
    }

    private static double sourceQueries(Fleet.Member loader) {
        return loader.endpoint().metric("rekindle_source_queries_total");
    }

    /** No reader asks meanwhile. */
    private static void changeAndAwaitWarming() {
        String warming = "from warmed where";
        long before = FLEET.source().calls(warming);
        FLEET.source().execute("update warmed set n = n + 1");
        Patience.until(
                "each has been run again", () -> FLEET.source().calls(warming), calls -> calls >= before + WARMED);
    }

    private static void assertWarmed(int value) {
        for (int id = 1; id <= WARMED; id++) {
            Question question = Question.of("select n from warmed where id = " + id);
            Patience.until(
                    "it is a hit",
                    () -> FIRST.ask(question),
                    answer -> answer.isHit() && answer.outcome().equals(Counter.rows(value)));
        }
    }
}
