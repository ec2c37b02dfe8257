package dev.rekindle.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Source;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No wait here ends by itself: the server neither times out nor looks for deadlocks. */
@Tag("versions")
class GivingWayTest {
    private static final Postgres POSTGRES = Postgres.start("deadlock_timeout = 1h");
    private static final Runner RUNNER = new Runner(Runner.settings(POSTGRES.url(), POSTGRES.url(), null));
    private static final String RENAME = "alter table t rename to old; create table t as select 2 as n";

    @BeforeEach
    void createTables() {
        POSTGRES.execute("""
                drop table if exists t, old, gate cascade;
                create table t as select 1 as n;
                create table gate as select 1 as n;
                create view v as select n from t""");
    }

    @AfterAll
    static void stop() {
        RUNNER.close();
        POSTGRES.close();
    }

    @Test
    void backgroundWorkIsCancelled() {
        CompletableFuture<String> slow =
                RUNNER.askLater(new Query("shop", "select pg_sleep(600) from v"), Source.Lane.BACKGROUND);
        awaitSleep();

        POSTGRES.execute(RENAME);

        assertThatThrownBy(() -> Runner.await(slow)).hasMessageContaining("gave way to DDL");
    }

    @Test
    void aReadersRunningQueryKeepsItsLocks() {
        CompletableFuture<String> slow =
                RUNNER.askLater(new Query("shop", "select n, pg_sleep(0.6) from t"), Source.Lane.READER);
        awaitSleep();

        POSTGRES.execute(RENAME);

        assertThat(slow.join()).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReaderThatHoldsAViewAndWaitsForItsTableStartsAgain(boolean analysed) throws SQLException {
        String sql = "select n from v";
        if (analysed) {
            RUNNER.ask(sql);
        }
        try (Connection builder = POSTGRES.begin()) {
            Sql.execute(builder, RENAME);
            CompletableFuture<String> reader = RUNNER.askLater(new Query("shop", sql), Source.Lane.READER);
            POSTGRES.awaitBlocked(1);

            Sql.execute(builder, "drop table old cascade; create view v as select n from t");
            builder.commit();

            assertThat(reader.join()).isEqualTo("2");
        }
    }

    @Test
    void aLookupOfJoinKeysStartsAgain() throws SQLException {
        POSTGRES.execute("alter table t add primary key (n), add region text default 'north'");
        String sql = "select count(*) from gate join t using (n) where t.region = 'north'";
        assertThat(RUNNER.ask(sql)).isEqualTo("1");
        try (Connection builder = POSTGRES.begin()) {
            // Holds the lookup back once it has its lock on the table.
            Sql.execute(builder, "alter index t_pkey set tablespace pg_default");
            CompletableFuture<String> reader = RUNNER.askLater(new Query("shop", sql), Source.Lane.READER);
            POSTGRES.awaitBlocked(1);
            assertThat(POSTGRES.number("select count(*) from pg_locks where relation = 'gate'::regclass"))
                    .as("the query itself has not begun")
                    .isZero();

            Sql.execute(builder, "truncate t");
            builder.commit();

            assertThat(reader.join()).isEqualTo("0");
        }
    }

    private static void awaitSleep() {
        Patience.until(
                "it sleeps",
                () -> POSTGRES.number("select count(*) from pg_stat_activity where wait_event = 'PgSleep'") == 1);
    }
}
