package dev.rekindle.sources.capture;

import static dev.rekindle.core.value.ValueType.LOCAL_TIME;
import static dev.rekindle.core.value.ValueType.NUMBER;
import static dev.rekindle.core.value.ValueType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.sources.wire.Address;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.testkit.Postgres;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two captures of one database, one with each plug-in, must send the same. */
@Tag("versions")
class PgoutputRowsTest {
    private static final String PUBLICATION = "It's \"All\", é";
    private static final Postgres POSTGRES = Postgres.start("datestyle = 'SQL, DMY'", "extra_float_digits = -10");
    private static final String FULL = "alter table t replica identity full";
    private static final String TOASTED = "(select string_agg(md5(n::text), '') from generate_series(1, 500) n)";

    private static CapturedStream text;
    private static CapturedStream published;

    @BeforeAll
    static void start() {
        POSTGRES.executeAsSuperuser("create publication \"It's \"\"All\"\", é\" for all tables");
        text = new CapturedStream(POSTGRES.url());
        published = new CapturedStream(POSTGRES.url(), PUBLICATION);
    }

    @BeforeEach
    void dropTables() {
        both("drop schema public cascade", "create schema public");
        for (String table : List.of("t", "low", "high", "Ö: \"dd")) {
            text.watch(table, Map.of("id", NUMBER, "a", NUMBER, "b", TEXT, "é", LOCAL_TIME));
            published.watch(table, Map.of("id", NUMBER, "a", NUMBER, "b", TEXT, "é", LOCAL_TIME));
        }
    }

    @AfterAll
    static void stop() {
        text.close();
        published.close();
        POSTGRES.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {FULL, "alter table t add primary key (id)", "alter table t replica identity using index by_id"})
    void rowsAndSummariesAreTheSame(String identity) {
        both(
                "create type mood as enum ('up')",
                "create table t (gone int, id int not null, a numeric, b text, é date, f float8, doc xml, m mood)",
                "alter table t drop gone",
                "create unique index by_id on t (id)",
                identity);

        assertThat(rows(
                        "insert into t values (1, null, E'😀\\n''', '2026-03-04', 0.1, null, 'up')",
                        "update t set a = -1.50, b = null",
                        "update t set f = 0.10000000000000002, doc = '<a/>'",
                        "update t set id = 2, b = " + TOASTED,
                        "update t set a = 7",
                        "delete from t"))
                .hasSizeBetween(5, 6)
                .first()
                .satisfies(row -> assertThat(row.after())
                        .containsEntry("b", "😀\n'")
                        .containsEntry("é", "2026-03-04")
                        .containsEntry("a", null));
        for (String bulk : List.of(
                "insert into t select n, n % 2, nullif(n % 2, 0) from generate_series(1, 5000) n",
                "update t set a = 7 where id > 1000", "delete from t where id > 1000")) {
            assertThat(both(bulk).get(0).changes().get(0).summaries()).isNotEmpty();
        }
    }

    @Test
    void partitionsOddNamesAndTruncationsAreTheSame() {
        both(
                "create table parent (id int primary key, a int) partition by range (id)",
                "create table low partition of parent for values from (0) to (10)",
                "create table high partition of parent for values from (10) to (20)",
                "create table \"Ö: \"\"dd\" (id int)");

        assertThat(rows(
                        "insert into parent values (1, 7)",
                        "update parent set id = 11",
                        "insert into \"Ö: \"\"dd\" values (1)"))
                .hasSize(4);
        assertThat(rows("truncate low, high, \"Ö: \"\"dd\"")).hasSize(3).containsOnly(RowChange.TRUNCATE);
    }

    @Test
    void othersMessagesChangeNothing() {
        assertThat(both(
                        "select pg_logical_emit_message(true, repeat('p', 2000000), 'x')",
                        "select pg_logical_emit_message(false, 'rekindle', 'x')",
                        "select pg_logical_emit_message(true, 'rekindle', repeat('x', 2000000))"))
                .isEmpty();
    }

    @Test
    void whatIsCutOffOrLeftOutIsUnknown() {
        both("create table t (id int primary key, b text, a int generated always as (id * 2) stored, é date)");
        published.commit("insert into t values (1, 'x')");
        text.commit();

        List<Transaction> sent = published.commit("update t set b = repeat('y', 3000000)", "delete from t");
        text.commit();

        assertThat(sent.get(0).changes().get(0).rows())
                .containsExactly(
                        RowChange.update(Map.of("id", "1"), Map.of("id", "1"), null),
                        RowChange.delete(Map.of("id", "1")));
    }

    @Test
    void anotherEncodingIsConverted() {
        POSTGRES.executeAsSuperuser("create database latin owner app encoding 'LATIN1' template template0");
        String url = POSTGRES.url().replace("/shop", "/latin");
        try (Session session = Session.open(Address.parse(url), "test")) {
            session.run(List.of(Command.of("create table é (b text)"), Command.of("create publication p for table é")));
        }
        try (CapturedStream latin = new CapturedStream(url, "p")) {
            latin.watch("é", Map.of("b", TEXT));

            assertThat(latin.commit("insert into é values ('Ã©')")
                            .get(0)
                            .changes()
                            .get(0)
                            .rows())
                    .containsExactly(RowChange.insert(Map.of("b", "Ã©")));
        }
    }

    private static List<RowChange> rows(String... statements) {
        return both(statements).get(0).changes().stream()
                .flatMap(changes -> changes.rows().stream())
                .toList();
    }

    private static List<Transaction> both(String... statements) {
        List<Transaction> expected = text.commit(statements);
        assertThat(published.commit()).isEqualTo(expected);
        return expected;
    }
}
