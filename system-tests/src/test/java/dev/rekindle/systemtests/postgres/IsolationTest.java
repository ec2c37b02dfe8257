package dev.rekindle.systemtests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A REPEATABLE READ or SERIALIZABLE transaction reads one snapshot, which a pinned connection holds. */
class IsolationTest {
    private static final AtomicInteger CASES = new AtomicInteger();
    private static final String BEGIN = "begin isolation level repeatable read";

    private final String user = "isolated_" + CASES.incrementAndGet();
    private final String table = "aside." + user;
    private final String total = "select sum(n) from " + table;

    @BeforeEach
    void createTable() {
        Port.POSTGRES.execute("create table " + table + " as select 1 as n");
    }

    @AfterEach
    void nothingStaysPinned() {
        awaitPinned(0);
    }

    @ParameterizedTest
    @CsvSource({"repeatable read, false", "repeatable read, true", "serializable, false", "serializable, true"})
    void readsOneSnapshotInEveryForm(String level, boolean restricted) throws SQLException {
        try (Connection connection = (restricted ? ruled("n > 0") : Port.ADMIN).connect()) {
            Port.awaitHit(connection, total + " -- rekindle: strict");
            Sql.execute(connection, "set session characteristics as transaction isolation level " + level);
            connection.setAutoCommit(false);
            assertThat(Port.text(connection, "select count(*) from stores")).isEqualTo("2");
            awaitPinned(1);
            Port.POSTGRES.execute("update " + table + " set n = 2");
            Port.ENDPOINT.awaitHit(Question.of(total).strict(true));

            assertThat(Port.text(connection, total)).isEqualTo("1");
            assertThat(Port.status(connection)).isEqualTo("bypass");
            assertThat(Port.text(connection, "show rekindle.last_explanation")).contains("snapshot");
            Sql.execute(connection, "declare c cursor for select n from " + table + ", generate_series(1, 300000)");
            Sql.execute(connection, "savepoint s");
            Port.assertRefused(connection, "select 1 / 0", "22012");
            Sql.execute(connection, "rollback to s");
            assertThat(Port.text(connection, "select array[n] from " + table)).isEqualTo("{1}");
            assertThat(Port.text(connection, "fetch c")).isEqualTo("1");
            assertThat(Port.ENDPOINT.ask(Question.of(total)).outcome()).isEqualTo(new Outcome.Rows("[[2]]"));

            connection.commit();
            awaitPinned(0);
            assertThat(Port.text(connection, total)).isEqualTo("2");
        }
    }

    @ParameterizedTest
    @CsvSource({"truncate %s", "alter table %s alter n type bigint", "drop table %s; create table %<s as select 5 n"})
    void blocksNoWriterAndFailsRatherThanMissItsRows(String change) throws SQLException {
        try (Connection connection = Port.ADMIN.connect()) {
            Sql.execute(connection, BEGIN);
            assertThat(Port.text(connection, total)).isEqualTo("1");
            Port.POSTGRES.execute(change.formatted(table));

            assertThat(Port.text(connection, "select count(*) from stores")).isEqualTo("2");
            Port.assertRefused(connection, total, "40001");
            awaitPinned(0);
            Sql.execute(connection, "rollback and chain");
            Port.text(connection, total);
            awaitPinned(1);
        }
    }

    @Test
    void followsRightsThatChangeDuringIt() throws SQLException {
        Port.POSTGRES.execute("create view %s_view as select 7 as n".formatted(table));
        try (Connection connection = ruled("n > 0").connect()) {
            Sql.execute(connection, BEGIN);
            assertThat(Port.text(connection, total)).isEqualTo("1");
            ruled("n > 5");
            assertThat(Port.text(connection, total)).isEqualTo("null");

            assertThat(Port.text(connection, total + "_view")).isEqualTo("7");
            Port.POSTGRES.execute("create or replace view %s_view as table %<s".formatted(table));
            Sql.execute(connection, "savepoint s");
            Port.assertRefused(connection, total + "_view", "40001");
            Sql.execute(connection, "rollback to s");

            Port.ENDPOINT.delete("Grant", user);
            Port.assertRefused(connection, total, "3D000");
            Sql.execute(connection, "rollback; " + BEGIN);
            Port.assertRefused(connection, total, "3D000");
        }
    }

    @Test
    void pinsAtMostHalfThePoolAndNoMoreThanAUsersConcurrency() throws IOException {
        Port.Account limited = ruled("true");
        Port.ENDPOINT.apply("{kind: Limit, name: %s, to: {users: [%<s]}, concurrency: 1}".formatted(user));
        String read = BEGIN + "; " + total;
        try (RawClient first = RawClient.logIn(limited);
                RawClient second = RawClient.logIn(limited);
                RawClient third = RawClient.logIn(Port.ADMIN);
                RawClient fourth = RawClient.logIn(Port.ADMIN);
                RawClient fifth = RawClient.logIn(Port.ADMIN)) {
            assertThat(first.exchange(read)).endsWith("Z T");
            assertThat(second.exchange(read)).contains("E ERROR 53400");
            assertThat(third.exchange(read)).endsWith("Z T");
            assertThat(fourth.exchange(read)).endsWith("Z T");
            assertThat(fifth.exchange(read)).contains("E ERROR 53300");
            assertThat(first.exchange(total)).endsWith("Z T");
        }
    }

    @Test
    void endsAtTheQueryTimeout(@TempDir Path directory) throws IOException, SQLException {
        Path password = Files.writeString(directory.resolve("password"), Port.DIRECT.password());
        Port.ENDPOINT.apply(
                "{kind: Source, name: brief, url: 'postgresql://app@%s/shop', password: 'file:%s', queryTimeout: 2s}"
                        .formatted(Ports.address(Port.DIRECT.port()), password));
        try (Connection connection = DriverManager.getConnection(
                "jdbc:postgresql://%s/brief".formatted(Ports.address(Port.ADMIN.port())),
                "admin",
                Port.ADMIN.password())) {
            Sql.execute(connection, BEGIN + "; " + total);
            awaitPinned(0);
            Port.assertRefused(connection, total, "25P04");
        } finally {
            Port.ENDPOINT.delete("Source", "brief");
        }
    }

    private Port.Account ruled(String filter) {
        Port.Account account = Port.restricted(user);
        Port.ENDPOINT.apply("{kind: Rule, name: %s, source: shop, table: %2$s, to: {users: [%1$s]}, filter: '%3$s'}"
                .formatted(user, table, filter));
        return account;
    }

    private static void awaitPinned(int count) {
        Patience.until(count + " connections are pinned", () -> Port.POSTGRES.number("""
                        select count(*) from pg_stat_activity
                        where state = 'idle in transaction' and query like '%pg_export_snapshot%'"""), pinned -> pinned == count);
    }
}
