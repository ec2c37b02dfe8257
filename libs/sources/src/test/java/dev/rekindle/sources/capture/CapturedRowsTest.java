package dev.rekindle.sources.capture;

import static dev.rekindle.core.value.ValueType.BOOLEAN;
import static dev.rekindle.core.value.ValueType.INSTANT;
import static dev.rekindle.core.value.ValueType.LOCAL_TIME;
import static dev.rekindle.core.value.ValueType.NUMBER;
import static dev.rekindle.core.value.ValueType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.testkit.Postgres;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What capture makes of a real server's stream. A change is written {@code KIND before after changed}. */
@Tag("versions")
class CapturedRowsTest {
    /** These defaults would make dates unreadable, and different floats alike. */
    private static final Postgres POSTGRES =
            Postgres.start("datestyle = 'SQL, DMY'", "timezone = 'Asia/Kolkata'", "extra_float_digits = -10");

    private static final CapturedStream STREAM = new CapturedStream(POSTGRES.url());
    private static final String FULL = "alter table t replica identity full";
    private static final String INCOMPRESSIBLE = "(select string_agg(md5(n::text), '') from generate_series(1, %d) n)";

    @BeforeEach
    void dropTables() {
        STREAM.commit("drop schema public cascade", "create schema public");
        // Columns stay watched for a while, so every test watches the same ones.
        STREAM.watch("t", Map.of("id", NUMBER, "a", NUMBER, "b", TEXT));
    }

    @AfterAll
    static void stop() {
        STREAM.close();
        POSTGRES.close();
    }

    @Test
    void onlyWatchedColumnsHaveTheirValuesSent() {
        STREAM.commit("create table t (id int, secret text, a numeric, b text)", "create table unread (id int)");

        assertThat(rows("insert into t values (1, 'hush', -1.50, null), (2, 'hush', 'NaN', 'null')"))
                .containsExactly("INSERT {} {a=-1.50, b=null, id=1} ?", "INSERT {} {a=NaN, b='null', id=2} ?");
        assertThat(changes("insert into unread values (1)"))
                .isEqualTo(TableChanges.unknown(new TableName("public", "unread")));
    }

    @Test
    void namesAndValuesCannotPassForTheStreamsOwnWords() {
        String column = "x[text]:'é\" new-tuple: ";
        STREAM.commit(
                "create type \"odd]:type\" as enum ('a b')",
                "create table \"O: \"\"dd\" (e \"odd]:type\"[], bits bit(2), \"x[text]:'é\"\" new-tuple: \" text, id int)",
                "alter table \"O: \"\"dd\" replica identity full",
                "insert into \"O: \"\"dd\" values ('{a b}', '10', ''' new-tuple: id[integer]:9', 1)");
        STREAM.watch("O: \"dd", Map.of(column, TEXT, "id", NUMBER));

        RowChange row = Iterables.getOnlyElement(
                changes("update \"O: \"\"dd\" set \"x[text]:'é\"\" new-tuple: \" = E'😀\\n\\\\'''")
                        .rows());

        assertThat(row.before()).isEqualTo(Map.of(column, "' new-tuple: id[integer]:9", "id", "1"));
        assertThat(row.after()).isEqualTo(Map.of(column, "😀\n\\'", "id", "1"));
        assertThat(row.changed()).containsExactly(column);
    }

    @Test
    void withFullIdentityAnOmittedOldValueIsNullAndChangedColumnsAreExact() {
        STREAM.commit("create table t (id int, a int, b text, c int)", FULL, "insert into t values (1, null, 'x', 5)");

        assertThat(rows("update t set a = 2, b = null", "update t set c = 6", "update t set c = c", "delete from t"))
                .containsExactly(
                        "UPDATE {a=null, b='x', id=1} {a=2, b=null, id=1} [a, b]",
                        "UPDATE {a=2, b=null, id=1} {a=2, b=null, id=1} [c]",
                        "UPDATE {a=2, b=null, id=1} {a=2, b=null, id=1} []",
                        "DELETE {a=2, b=null, id=1} {} ?");
        assertThat(rows("insert into t default values", "update t set c = 1", "update t set c = null", "delete from t"))
                .endsWith(
                        "UPDATE {a=null, b=null, id=null} {a=null, b=null, id=null} [c]",
                        "DELETE {a=null, b=null, id=null} {} ?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table t add primary key (id) include (a)",
                "alter table t replica identity using index by_id"
            })
    void withAKeyOnlyTheKeyOfTheOldRowIsKnown(String identity) {
        STREAM.commit(
                "create table t (id int not null, a int, b text)",
                "create unique index by_id on t (id)",
                identity,
                "insert into t values (1, 2, 'x')");

        assertThat(rows("update t set a = 3", "update t set id = 4", "delete from t"))
                .containsExactly(
                        "UPDATE {id=1} {a=3, b='x', id=1} [a, b]",
                        "UPDATE {id=1} {a=3, b='x', id=4} ?",
                        "DELETE {id=4} {} ?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table t add unique (id)",
                "alter table t add primary key (id) deferrable",
                "alter table t add primary key (id), replica identity nothing"
            })
    void withoutALoggedKeyNothingOfTheOldRowIsKnown(String identity) {
        STREAM.commit("create table t (id int, a int)", identity, "insert into t values (1, 2)");

        assertThat(rows("update t set id = 4", "delete from t"))
                .containsExactly("UPDATE {} {a=2, id=4} [a, id]", "DELETE {} {} ?");
    }

    @Test
    void aChangeOfIdentityAppliesToTheNextCommit() {
        STREAM.commit("create table t (id int primary key, a int, b text)", FULL, "insert into t values (1, 2, 'x')");
        assertThat(changes("update t set a = 3").oldRowsWithheld()).isFalse();

        STREAM.commit("alter table t replica identity default");

        TableChanges changes = changes("delete from t");
        assertThat(changes.oldRowsWithheld()).isTrue();
        assertThat(changes.rows()).map(CapturedRowsTest::show).containsExactly("DELETE {id=1} {} ?");
    }

    @Test
    void aLongValueIsUnknownButNotTakenToHaveChanged() {
        STREAM.commit(
                "create table t (id int primary key, b text, a int)",
                "insert into t values (1, " + INCOMPRESSIBLE.formatted(500) + ", 2)");
        assertThat(rows("update t set a = 3")).containsExactly("UPDATE {id=1} {a=3, id=1} [a]");

        STREAM.commit(FULL);
        assertThat(rows("update t set a = 4", "update t set b = b || 'x'"))
                .containsExactly("UPDATE {a=3, id=1} {a=4, id=1} [a]", "UPDATE {a=4, id=1} {a=4, id=1} [b]");
    }

    @Test
    void whatLiesBeyondTheReadLimitIsUnknown() {
        STREAM.commit("create table t (id int, b text, a int)", FULL);

        assertThat(rows(
                        "insert into t values (1, repeat('''', 3000000), 2)",
                        "update t set id = 5, b = 'x'",
                        "update t set b = repeat('y', 3000000)"))
                .containsExactly("INSERT {} {id=1} ?", "UPDATE {id=1} {} ?", "UPDATE {a=2, b='x', id=5} {id=5} ?");
    }

    @Test
    void theServersOutputSettingsDoNotApply() {
        STREAM.commit(
                "create table times (day date, at timestamptz, ok bool, f float8, doc xml)",
                "alter table times replica identity full",
                "insert into times values ('2026-03-04', '2026-03-04 10:00+02', true, 0.1, '<a/>')");
        STREAM.watch("times", Map.of("day", LOCAL_TIME, "at", INSTANT, "ok", BOOLEAN));

        RowChange row = Iterables.getOnlyElement(
                changes("update times set f = 0.10000000000000002, doc = '<?xml version=\"1.0\"?><a/>'")
                        .rows());

        assertThat(row.after()).isEqualTo(Map.of("day", "2026-03-04", "at", "2026-03-04 08:00:00+00", "ok", "true"));
        assertThat(row.changed()).containsExactlyInAnyOrder("f", "doc");
    }

    @Test
    void generatedAndLaterAddedColumnsHaveTheirValues() {
        STREAM.commit(
                "create table t (gone int, id int, a int generated always as (id * 2) stored)",
                FULL,
                "insert into t values (0, 1)");
        STREAM.commit("alter table t drop gone, add b text default 'late'");

        assertThat(rows("update t set id = 2"))
                .containsExactly("UPDATE {a=2, b='late', id=1} {a=4, b='late', id=2} [a, id]");
    }

    @Test
    void eachPartitionHasItsOwnIdentity() {
        STREAM.commit(
                "create table parent (id int primary key, a int) partition by range (id)",
                "create table low partition of parent for values from (0) to (10)",
                "create table high partition of parent for values from (10) to (20)",
                "alter table parent replica identity full",
                "alter table high replica identity full",
                "insert into parent values (1, 7)");
        STREAM.watch("low", Map.of("id", NUMBER, "a", NUMBER));
        STREAM.watch("high", Map.of("id", NUMBER, "a", NUMBER));

        assertThat(rows("update parent set id = 11", "delete from parent"))
                .containsExactly("DELETE {id=1} {} ?", "INSERT {} {a=7, id=11} ?", "DELETE {a=7, id=11} {} ?");
        assertThat(rows("truncate parent")).containsExactly("TRUNCATE {} {} ?", "TRUNCATE {} {} ?");
    }

    @Test
    void inAnotherEncodingOnlyAsciiIsRead() {
        POSTGRES.executeAsSuperuser("create database latin owner app encoding 'LATIN1' template template0");
        try (CapturedStream latin = new CapturedStream(POSTGRES.url().replace("/shop", "/latin"))) {
            latin.commit("create table t (id int, b text, \"é\" int)", FULL, "insert into t values (1, 'Ã©', 2)");
            latin.watch("t", Map.of("id", NUMBER, "b", TEXT, "é", NUMBER));

            assertThat(rows(latin.commit("update t set b = 'x'", "update t set \"é\" = 3")))
                    .containsExactly("UPDATE {id=1} {b='x', id=1} [b]", "UPDATE {b='x', id=1} {b='x', id=1} ?");
        }
    }

    @Test
    void aBulkTransactionBecomesRangesOfValues() {
        STREAM.commit("create table t (id int primary key, a int, b text, c int)");

        assertThat(summaries("insert into t select n, n % 2 * 10, nullif(n % 2, 0) from generate_series(1, 5000) n"))
                .containsExactly("{a={0, 10}, b={'1', null}, id={[1, 5000]}} ?");
        assertThat(summaries("update t set a = 7 where id > 1000"))
                .containsExactly(
                        "{id={[1001, 5000]}} [a, b, c]", "{a={7}, b={'1', null}, id={[1001, 5000]}} [a, b, c]");
        assertThat(summaries("delete from t where id > 3000")).containsExactly("{id={[3001, 5000]}} ?");

        STREAM.commit(FULL);
        assertThat(summaries("update t set a = case id when 2999 then 1e9 else 8 end, b = repeat('x', id / 3)"))
                .containsExactly(
                        "{a={0, 7, 10}, b={'1', null}, id={[1, 3000]}} [a, b]",
                        "{a={8, 1000000000}, id={[1, 3000]}} [a, b]");
    }

    @Test
    void manyBulkTablesGiveUpDetailUntilTheyFit() {
        STREAM.commit("create table parent (id int, b text) partition by hash (id)");
        String[] partitions = new String[300];
        for (int i = 0; i < partitions.length; i++) {
            partitions[i] =
                    "create table p%1$d partition of parent for values with (modulus 300, remainder %1$d)".formatted(i);
            STREAM.watch("p" + i, Map.<String, ValueType>of("id", NUMBER, "b", TEXT));
        }
        STREAM.commit(partitions);

        Transaction load = Iterables.getOnlyElement(
                STREAM.commit("insert into parent select n, md5(n::text) from generate_series(1, 20000) n"));

        assertThat(Sizes.of(load)).isLessThanOrEqualTo(Outbox.MAX_EVENT_SIZE);
        assertThat(load.changes())
                .hasSize(300)
                .anyMatch(changes -> changes.equals(TableChanges.unknown(changes.table())))
                .anyMatch(changes -> !changes.equals(TableChanges.unknown(changes.table())));
    }

    private static TableChanges changes(String statement) {
        return Iterables.getOnlyElement(
                Iterables.getOnlyElement(STREAM.commit(statement)).changes());
    }

    private static List<String> summaries(String statement) {
        TableChanges changes = changes(statement);
        assertThat(changes.rows()).isEmpty();
        return changes.summaries().stream()
                .map(summary -> new TreeMap<>(summary.values()) + " "
                        + (summary.changed() == null ? "?" : new TreeSet<>(summary.changed())))
                .toList();
    }

    private static List<String> rows(String... statements) {
        return rows(STREAM.commit(statements));
    }

    private static List<String> rows(List<Transaction> sent) {
        return Iterables.getOnlyElement(sent).changes().stream()
                .flatMap(changes -> changes.rows().stream())
                .map(CapturedRowsTest::show)
                .toList();
    }

    /** Quotes the text column, to tell NULL from the word. */
    private static String show(RowChange row) {
        Map<String, String> before = new TreeMap<>(row.before());
        Map<String, String> after = new TreeMap<>(row.after());
        List.of(before, after).forEach(values -> values.computeIfPresent("b", (column, text) -> "'" + text + "'"));
        return "%s %s %s %s"
                .formatted(row.kind(), before, after, row.changed() == null ? "?" : new TreeSet<>(row.changed()));
    }
}
