package dev.rekindle.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Source;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Queries on a standby. Nothing streams here, so no heartbeats push the primary's log along. */
@Tag("versions")
class ReplicaTest {
    private static final String COUNT = "select count(*) from t";
    private static final String FINISHED = "select pg_snapshot_xmax(pg_current_snapshot())::text";
    private static final Postgres PRIMARY = Postgres.start("wal_writer_delay = 10s", "max_standby_streaming_delay = 0");
    private static final Postgres STANDBY = PRIMARY.standby();
    private static final SourceSettings SETTINGS = Runner.settings(STANDBY.url(), PRIMARY.url(), null);
    private static final Runner RUNNER = new Runner(SETTINGS);

    @BeforeEach
    void createTable() {
        STANDBY.resumeReplay();
        PRIMARY.execute("drop table if exists t; create table t (n int)");
        assertThat(RUNNER.ask(COUNT)).isEqualTo("0");
    }

    @AfterAll
    static void stop() {
        RUNNER.close();
        STANDBY.close();
        PRIMARY.close();
    }

    @Test
    void aQuerySeesEveryEarlierCommitEvenOneThatIsNotFlushed() {
        for (int rows = 1; rows <= 10; rows++) {
            PRIMARY.execute("set synchronous_commit = off; insert into t values (1)");
            assertThat(RUNNER.ask(COUNT)).isEqualTo(Integer.toString(rows));
        }
    }

    @Test
    void whileReplayIsPausedAQueryWaitsAndThenSaysWhy() {
        STANDBY.pauseReplay();
        PRIMARY.execute("insert into t values (1)");
        CompletableFuture<String> patient = RUNNER.askLater(new Query("shop", COUNT), Source.Lane.READER);
        try (Runner hasty = new Runner(SETTINGS.with(null, Duration.ofMillis(100)))) {
            assertThatThrownBy(() -> hasty.ask(COUNT)).hasMessageContaining("Its replay is paused");
            assertThat(hasty.source.warnings()).singleElement().asString().contains("replica-wait");
            assertThat(patient).isNotDone();

            STANDBY.resumeReplay();

            assertThat(patient.join()).isEqualTo("1");
            hasty.source.position();
            assertThat(hasty.source.warnings()).isEmpty();
        }
    }

    @Test
    void aRevokedGrantHoldsBeforeItIsReplayed() {
        PRIMARY.executeAsSuperuser("create role clerk role app; grant select on t to clerk");
        Query asClerk = new Query("shop", COUNT, List.of(), Map.of("role", "clerk"));
        assertThat(RUNNER.askLater(asClerk, Source.Lane.READER).join()).isEqualTo("0");
        STANDBY.pauseReplay();
        PRIMARY.execute("revoke select on t from clerk");

        CompletableFuture<String> refused = RUNNER.askLater(asClerk, Source.Lane.READER);
        Patience.until("it waits", () -> RUNNER.source.running() == 1);
        STANDBY.resumeReplay();

        assertThatThrownBy(() -> Runner.await(refused)).hasMessageContaining("permission denied");
    }

    @Test
    void aFillIsInThePrimarysTermsAndClaimsNoOpenTransaction() throws SQLException {
        try (Connection writer = PRIMARY.begin();
                Runner direct = new Runner(Runner.settings(PRIMARY.url(), PRIMARY.url(), null))) {
            long open = Sql.number(writer, "insert into t values (1) returning pg_current_xact_id()::text");
            PRIMARY.execute("insert into t values (2)");

            Cacheability.Cacheable fill = (Cacheability.Cacheable) RUNNER.cacheability(COUNT);

            Cacheability.Cacheable expected = (Cacheability.Cacheable) direct.cacheability(COUNT);
            assertThat(fill.snapshot().sees(open)).isFalse();
            assertThat(fill.footprint().definitions())
                    .containsExactlyInAnyOrderElementsOf(expected.footprint().definitions());
            assertThat(fill.server())
                    .isEqualTo(expected.server())
                    .isEqualTo(RUNNER.source.position().server());
        }
    }

    @Test
    void aConflictWithRecoveryIsReportedAndTheNextQueryRuns() {
        CompletableFuture<String> slow =
                RUNNER.askLater(new Query("shop", "select pg_sleep(60), (select count(*) from t)"), Source.Lane.READER);
        Patience.until(
                "it sleeps",
                () -> STANDBY.number("select count(*) from pg_stat_activity where wait_event = 'PgSleep'") == 1);

        PRIMARY.execute("truncate t");

        assertThatThrownBy(() -> Runner.await(slow)).hasMessageContaining("conflict with recovery");
        assertThat(RUNNER.ask(COUNT)).isEqualTo("0");
    }

    @Test
    void anotherClusterAndAnAbsentPrimaryAreRefused() {
        try (Postgres other = Postgres.start();
                Runner runner = new Runner(Runner.settings(STANDBY.url(), other.url(), null))) {
            assertThatThrownBy(() -> runner.ask(COUNT)).hasMessageContaining("another cluster");
            assertThatThrownBy(runner.source::position).hasMessageContaining("another cluster");

            other.crash();

            assertThatThrownBy(() -> runner.ask(COUNT)).hasMessageContaining("unknown without the primary");
        }
    }

    @Test
    void aPromotedReplicaAnswersForItselfAndItsOwnReplicasAreOnAnotherTimeline() {
        try (Postgres promoted = PRIMARY.standby();
                Postgres follower = promoted.standby();
                Runner onPromoted = new Runner(Runner.settings(promoted.url(), PRIMARY.url(), null));
                Runner onFollower = new Runner(Runner.settings(follower.url(), PRIMARY.url(), null));
                Runner behindStandby = new Runner(Runner.settings(follower.url(), promoted.url(), null))) {
            String primary = onPromoted.source.position().server();
            String defaults = onFollower.source.position().defaults();
            assertThat(onPromoted.ask(COUNT)).isEqualTo(onFollower.ask(COUNT));
            assertThatThrownBy(() -> behindStandby.ask(COUNT)).hasMessageContaining("standby");

            promoted.promote();
            promoted.execute("insert into t select generate_series(1, 50000)");

            assertThat(onPromoted.ask(COUNT)).isEqualTo("50000");
            assertThat(((Cacheability.Cacheable) onPromoted.cacheability(COUNT)).server())
                    .isEqualTo(onPromoted.source.position().server())
                    .isNotEqualTo(primary);
            Patience.until("it has followed", () -> follower.number(COUNT) == 50_000);
            assertThatThrownBy(() -> onFollower.ask(COUNT)).hasMessageContaining("another timeline");
            assertThatThrownBy(onFollower.source::position).hasMessageContaining("another timeline");

            PRIMARY.execute("insert into t select generate_series(1, 100000)");
            assertThat(onFollower.source.position().defaults()).isNotEqualTo(defaults);

            // A lag that ends between two readings of the primary shows only in the witness.
            long finished = PRIMARY.number(FINISHED);
            CompletableFuture<String> waiting = onFollower.askLater(new Query("shop", COUNT), Source.Lane.READER);
            Patience.until("it waits", () -> PRIMARY.number(FINISHED) >= finished + 2);
            follower.pauseReplay();
            promoted.execute("insert into t select generate_series(1, 100000)");
            PRIMARY.execute("insert into t select generate_series(1, 100000)");
            follower.resumeReplay();
            assertThatThrownBy(() -> Runner.await(waiting)).hasMessageContaining("another timeline");
        }
    }
}
