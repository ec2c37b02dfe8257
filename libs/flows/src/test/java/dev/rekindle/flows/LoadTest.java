package dev.rekindle.flows;

import static dev.rekindle.flows.Yard.POSTGRES;
import static dev.rekindle.flows.Yard.YARD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.core.source.SourceUrl;
import dev.rekindle.datasets.Publication;
import dev.rekindle.datasets.Version;
import dev.rekindle.testkit.MariaDb;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each load is judged by its source, for a dataset and for a target database. */
class LoadTest {
    private static final String SINCE = "parameters: {since: 'sinceLastUpdate(2020-01-01)'}\n";

    @ParameterizedTest
    @ValueSource(strings = {"lake", "mart"})
    void upsertsOnACompositeKeyAndReadsOnlyWhatIsNew(String place) {
        String table = table(place, "upsert", "a int, b text, v numeric, at timestamptz default now()");
        POSTGRES.execute("insert into %s_in select i, 'k', i, now() - interval '1 day' from generate_series(1, 100) i"
                .formatted(table));
        YARD.flow(
                table, "shop", place, "select * from %s_in where at > :since".formatted(table), SINCE + "key: [a, B]");
        assertThat(YARD.load(table)).startsWith("Read 100 rows, added 100");
        POSTGRES.execute(
                "update %1$s_in set v = 0.125, at = now() where a = 7; insert into %1$s_in values (7, 'other', 1)"
                        .formatted(table));
        assertThat(YARD.load(table)).isEqualTo("Read 2 rows, added 2 and removed 1.");
        assertSame(place, table, "a, b, (v * 1000)::int, at");

        POSTGRES.execute("insert into %s_in values (7, 'k', 2)".formatted(table));
        assertThat(YARD.refusal(table)).contains("(7, k)");
        Preview preview = Preview.of(YARD, FlowJob.find(YARD.catalog(), table, null), 3, new Cancellation());
        assertThat(preview.rows().count()).isEqualTo(3);
        assertThat(preview.total()).isEqualTo(102);
        assertThat(preview.duplicates()).containsExactly(new Preview.Duplicate(List.of("7", "k"), 2));
        assertThat(YARD.ask(place, "select count(*) from " + table)).containsExactly("101");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lake", "mart"})
    void withoutAKeyTheOverlapRepeatsNoRowAndLosesNoCopy(String place) {
        String table = table(place, "log", "v json, at timestamptz");
        String insert = "insert into " + table
                + "_in values ('{}', date_trunc('hour', now()) + interval '2 hours'), (null, now())";
        YARD.flow(table, "shop", place, "select v, at from %s_in where at >= :since".formatted(table), SINCE);
        for (int round = 0; round < 3; round++) {
            POSTGRES.execute(insert);
            assertThat(YARD.load(table)).contains("added 2 ");
        }
        assertThat(YARD.load(table)).isEqualTo("Read 6 rows, added 0 and removed 0.");
        assertSame(place, table, "v::text, at");

        YARD.flow(table, "shop", place, "select '1'::json v, at from %s_in where at >= :since".formatted(table), SINCE);
        assertThat(YARD.load(table)).contains("added 0 ");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rowsOfATransactionThatWasOpenAreNotLost(boolean ofAnotherRole) throws SQLException {
        String table = table("lake", "late_" + ofAnotherRole, "id int, at timestamptz default now()");
        YARD.flow(
                table,
                "shop",
                "lake",
                "select * from %s_in where at >= :since".formatted(table),
                SINCE + "overlap: 0s");
        POSTGRES.execute("insert into %s_in values (1)".formatted(table));
        YARD.load(table);
        try (Connection open = ofAnotherRole ? POSTGRES.connectAsSuperuser() : ownRole()) {
            open.setAutoCommit(false);
            Sql.execute(open, "select 1");
            POSTGRES.execute("insert into %s_in values (2)".formatted(table));
            YARD.load(table);
            YARD.load(table);
            Sql.execute(open, "insert into %s_in values (3)".formatted(table));
            open.commit();
        }
        assertThat(YARD.load(table)).isEqualTo("Read 2 rows, added 1 and removed 0.");
        assertThat(YARD.load(table)).startsWith("Read 0 rows");
        assertSame("lake", table, "id, at");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lake", "mart"})
    void aReloadDeletesItsPeriodInTheSourcesZoneAndLeavesTheMark(String place) {
        String table = table(place, "week", "v int, at timestamp");
        POSTGRES.execute(
                "insert into %s_in select i, (now() at time zone 'Asia/Kolkata') - (i + 0.5) * interval '1 hour' from generate_series(1, 300) i"
                        .formatted(table));
        YARD.flow(table, "shop", place, "select * from %s_in where at >= :since".formatted(table), SINCE + """
                triggers:
                  - {name: nightly, mode: delete-and-insert, parameters: {since: now() - 7d}, delete: 'at >= :since'}
                """);
        YARD.load(table);
        POSTGRES.execute(
                "delete from %1$s_in where v in (5, 167); update %1$s_in set v = -v where v < 100".formatted(table));
        assertThat(YARD.load(table + "/nightly")).isEqualTo("Read 165 rows, added 165 and removed 167.");
        assertSame(place, table, "v, at");
        POSTGRES.execute("insert into %s_in values (0, (now() at time zone 'Asia/Kolkata'))".formatted(table));
        List<Run> together = List.of(YARD.start(FlowJob.NAME, table), YARD.start(FlowJob.NAME, table + "/nightly"));
        together.forEach(run -> assertThat(YARD.await(run).state()).isEqualTo(Run.State.SUCCEEDED));
        assertSame(place, table, "v, at");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lake", "mart"})
    void insertNewLeavesKnownKeysAndReplaceDropsRows(String place) {
        String table = table(place, "known", "id int, v text");
        POSTGRES.execute("insert into %s_in values (1, 'a'), (2, 'b')".formatted(table));
        YARD.flow(
                table,
                "shop",
                place,
                "table %s_in".formatted(table),
                "key: id\nmode: insert-new\ntriggers: [{name: all, mode: replace}]");
        YARD.load(table);
        POSTGRES.execute("delete from %1$s_in; insert into %1$s_in values (2, 'new'), (3, 'c')".formatted(table));
        YARD.load(table);
        assertThat(YARD.ask(place, "select * from " + table)).containsExactlyInAnyOrder("1|a", "2|b", "3|c");
        YARD.load(table + "/all");
        assertSame(place, table, "*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lake", "mart"})
    void valuesSurviveExactly(String place) {
        String table = table(place, "types", """
                n numeric, d numeric(38, 10), f float8, r real, t text, c char(3), b bytea, j jsonb, a int[], i interval,
                day date, ts timestamp, tz timestamptz, tod time, u uuid, ok boolean""");
        POSTGRES.execute("""
                insert into %s_in values
                (0.1234567890123456789012345, 1234567890123456789012345678.0123456789, 'NaN', 0.1, E'\\uFEFF"a",\\r\\n\\\\N\\n', 'x', '\\x00ff22',
                 '{"a": [1e30, "\\""]}', '[0:1]={1,NULL}', '1 mon -2 days 00:00:00.000001', 'infinity', '-infinity',
                 '1800-01-01 00:00:00.000001+00', '24:00', gen_random_uuid(), true),
                (-1234567890123.0000000000000000000000000, -0.0000000001, '-Infinity', 3.4e38, '', '', '', 'null', '{}', '0', '0044-03-15 BC',
                 '12000-01-01', '0044-03-15 12:00+00 BC', '00:00', null, false),
                (null, null, 1e-310, '-0', repeat('é"', 3000000), null, null, null, null, null, null, null, 'infinity', null, null, null)""".formatted(table));
        YARD.flow(table, "shop", place, "table %s_in".formatted(table), "");
        YARD.load(table);
        assertSame(place, table, "n, d, f, r::float8, md5(t), c, b, j, a, i, day, ts, tz, tod, u, ok");
    }

    @Test
    void aValueThatADatasetCannotHoldIsRefusedByItsColumn() {
        Map.of(
                        "'NaN'::numeric",
                        "cannot hold exactly",
                        "1e38",
                        "39 digits",
                        "'294276-01-01'::timestamp",
                        "cannot hold exactly")
                .forEach((value, cause) -> {
                    YARD.flow("unfit", "shop", "lake", "select 1 as fine, %s as odd".formatted(value), "");
                    assertThat(YARD.refusal("unfit")).contains("Column odd", cause);
                });
    }

    @Test
    void aDecimalWidensAcrossSegments() {
        YARD.flow(
                "wide",
                "shop",
                "lake",
                "select i, case when i = 500000 then 0.001 else 2 end v from generate_series(1, 500000) i",
                "key: i");
        YARD.load("wide");
        assertThat(YARD.ask("lake", "select count(*), sum(v) from wide")).containsExactly("500000|999998.001");
    }

    @Test
    void aMarkStopsWhereTheQueryOrTheFlowBeforeItDid() {
        String table = table("lake", "chain", "id int, at timestamptz default now()");
        YARD.flow(
                table,
                "shop",
                "lake",
                "select * from %s_in where at >= :since".formatted(table),
                SINCE + "overlap: 0s");
        YARD.flow(
                "after_chain",
                "lake",
                "mart",
                "select * from %s where \"at\" >= :since".formatted(table),
                SINCE + "overlap: 0s");
        YARD.load(table);
        POSTGRES.execute("insert into %s_in values (1)".formatted(table));
        YARD.load("after_chain");
        YARD.load(table);
        assertThat(YARD.load("after_chain")).contains("added 1 ");
        assertThat(YARD.sent).contains(new Event.Announcement("shop", List.of("public.after_chain"), null));

        YARD.flow(
                "until",
                "shop",
                "lake",
                "select * from %s_in where at >= :since and at < :until".formatted(table),
                "parameters: {since: 'sinceLastUpdate(2020-01-01)', until: now() - 1h}\noverlap: 0s");
        YARD.load("until");
        POSTGRES.execute("insert into %s_in values (2, now() - interval '1 hour')".formatted(table));
        assertThat(YARD.load("until")).contains("added 1 ");
    }

    @Test
    void nothingThatIsNeverStoredIsCopiedAndNoForeignTableIsWritten() {
        POSTGRES.execute("""
                create table patients as select 1 id, 'secret' diagnosis; create view roster as select diagnosis code from patients;
                create function hidden() returns text language plpgsql as 'begin return (select diagnosis from patients); end'""");
        YARD.addSource(
                "clinic",
                POSTGRES.url(),
                new NeverStore(Set.of(new NeverStore.Entry("patients", List.of("diagnosis")))));
        for (String sql : List.of("table patients", "table roster", "select hidden()")) {
            YARD.flow("private", "clinic", "lake", sql, "");
            assertThat(YARD.refusal("private")).contains("neverStore");
        }
        YARD.flow("private", "clinic", "lake", "select id from patients", "");
        YARD.load("private");
        YARD.flow("patients", "shop", "mart", "select 2 id, 'x' diagnosis", "");
        assertThat(YARD.refusal("patients")).contains("no flow made");
        assertThat(YARD.ask("shop", "table patients")).containsExactly("1|secret");
    }

    @Test
    void mariaDbIsASourceAndATarget() {
        try (MariaDb maria = MariaDb.start()) {
            maria.execute("""
                    grant all on shop.* to app@'%'; create table sales (id int, name varchar(9), amount decimal(9, 2), at datetime(6) default now(6));
                    insert into sales (id, name, amount) values (1, 'a', 1.50), (1, 'A', 2), (1, 'a ', null)""");
            YARD.addSource("maria", maria.url(), NeverStore.NOTHING);
            YARD.addTarget("maria", maria.url());
            String sql = "select * from sales where at >= :since";
            YARD.flow("keyed", "maria", "maria", sql, SINCE + "key: [id, name]\nbatchInsertSize: 2");
            YARD.flow("keyless", "maria", "maria", sql, SINCE);
            YARD.flow("from_maria", "maria", "lake", sql, SINCE);
            List<String> flows = List.of("keyed", "keyless", "from_maria");
            flows.forEach(YARD::load);
            maria.execute("insert into sales (id, name, amount) values (2, 'b', 0.01)");
            flows.forEach(YARD::load);
            String select = "select id, name, cast(amount as decimal(9, 2)), `at` from ";
            List<String> expected = YARD.ask("maria", select + "sales");
            assertThat(YARD.ask("maria", select + "keyed")).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(YARD.ask("maria", select + "keyless")).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(YARD.ask("lake", "from from_maria")).containsExactlyInAnyOrderElementsOf(expected);
            YARD.flow("endless", "shop", "maria", "select 'infinity'::date as day", "");
            assertThat(YARD.refusal("endless")).contains("Column day", "cannot hold exactly");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            behind | timestamp | id, at | now() at time zone 'Etc/GMT+12'
            unseen | date      | id     | (now() at time zone 'Etc/GMT+12')::date
            """)
    void rowsWhoseTimeHasNoZoneAreNotLost(String name, String type, String columns, String time) {
        String table = table("lake", name, "id int, at " + type);
        String sql = "select %s from %s_in where at >= :since".formatted(columns, table);
        YARD.flow(table, "shop", "lake", sql, SINCE + "key: id");
        for (int id = 0; id < 3; id++) {
            POSTGRES.execute("insert into %s_in values (%d, %s)".formatted(table, id, time));
            YARD.load(table);
        }
        assertSame("lake", table, "id");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select v, at from t where date_trunc('month', at) >= :since | key: [v] | bare column
            select v, at from t where :since <= date_trunc('month', at) | key: [v] | bare column
            select v, at from t where at - interval '9 days' >= :since  | key: [v] | bare column
            select v, at from t where at >= :since and at < current_date | key: [v] | End the period
            select v, at from t where at between :since and now() - interval '1 h' | key: [v] | End the period
            select v, at from t where at >= :since and date_trunc('day', now()) > at | key: [v] | End the period
            select v, at from t where at >= :since and at < (select current_date) | key: [v] | End the period
            select v, count(*) as n from t where at >= :since group by 1 | key: [v] | cut groups in two
            select v, at, now() as loaded from t where at >= :since | mode: append | added again
            select v, at, row_number() over () as n from t where at >= :since | mode: append | added again
            """)
    void aQueryThatTheMarkWouldMakeWrongIsRefused(String sql, String rest, String fault) {
        assertThatThrownBy(() -> YARD.flow("bad", "shop", "lake", sql, SINCE + rest))
                .hasMessageContaining(fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            present | id, at                      | at <= now()
            recent  | id, at                      | at >= date_trunc('day', now()) - interval '9 days'
            stamped | id, at, at < current_date d | true
            """)
    void aClockThatEndsNoPeriodEarlyIsAllowed(String name, String columns, String condition) {
        String table = table("lake", name, "id int, at timestamptz");
        String sql = "select %s from %s_in where at >= :since and %s".formatted(columns, table, condition);
        YARD.flow(table, "shop", "lake", sql, SINCE + "key: id");
        POSTGRES.execute("insert into %s_in values (1, now())".formatted(table));
        YARD.load(table);
        assertSame("lake", table, "id");
    }

    @ParameterizedTest
    @CsvSource({"adjacent, '1), (2), (2'", "apart, '2), (10), (2'", "negative, '-2), (1), (2), (2'"})
    void aRepeatedKeyIsFoundAmongRowsThatAreAlmostInOrder(String name, String keys) {
        YARD.flow(name, "shop", "lake", "select * from (values (%s)) v(id)".formatted(keys), "key: id");
        assertThat(YARD.refusal(name)).contains("(id) = (2)");
    }

    @Test
    void aTimeIsNotGivenAZoneOnItsWayIntoADeclaredColumn() {
        YARD.datasets().create("zoned");
        YARD.apply("""
                {kind: Dataset, name: zoned, tables: {visits: {columns: {at: timestamptz}}}}
                ---
                {kind: Flow, name: zoned, source: shop, sql: "select timestamp '2030-01-01' as at", into: {dataset: zoned, table: visits}}""");
        assertThat(YARD.refusal("zoned")).contains("Column at has a time zone in only one");
    }

    @Test
    void aTableThatWasDroppedIsLoadedFromTheStart() {
        String table = table("lake", "dropped", "id int, at timestamptz");
        YARD.flow(table, "shop", "lake", "select * from %s_in where at >= :since".formatted(table), SINCE + "key: id");
        POSTGRES.execute("insert into %s_in values (1, now() - interval '9 days')".formatted(table));
        YARD.load(table);
        try (Publication dropping = YARD.datasets().begin("lake", new Cancellation())) {
            dropping.drop(table);
            dropping.commit();
        }
        try (Version version = YARD.datasets().open("lake")) {
            assertThat(version.manifest().mark(Publication.loadMark(table))).isEmpty();
        }
        YARD.load(table);
        assertSame("lake", table, "id");
    }

    @Test
    void aDefinitionThatCouldLoseOrRepeatRowsIsRefused() {
        String marked = "select v, at from t where at > :since";
        Map.of(
                        List.of("select v from t where at > :since", SINCE), "Give the flow a key",
                        List.of("select at::date as at from t where at > :since", SINCE), "Give the flow a key",
                        List.of(marked + " limit 5", SINCE), "With a limit",
                        List.of(marked, "parameters: {since: now() - 1d}"), "Give one",
                        List.of(marked, "parameters: {since: yesterday()}"), "Write now()",
                        List.of(marked, SINCE + "mode: delete-and-insert"), "Say which rows go",
                        List.of(marked, SINCE + "mode: delete-and-insert\ndelete: v = 1 or true"), "must compare",
                        List.of("select 1", "triggers: [{name: a, cron: '61 * * * *'}]"), "minute, hour",
                        List.of("select 1", "triggers: [{name: a, cron: '0 0 30 2 *'}]"), "no such day",
                        List.of("delete from t", ""), "read-only")
                .forEach((flow, fault) -> assertThatThrownBy(
                                () -> YARD.flow("bad", "shop", "lake", flow.get(0), flow.get(1)))
                        .hasMessageContaining(fault));
    }

    private static Connection ownRole() throws SQLException {
        SourceUrl url = SourceUrl.parse(POSTGRES.url());
        return DriverManager.getConnection("jdbc:postgresql://" + url, url.user(), url.password());
    }

    private static String table(String place, String name, String columns) {
        POSTGRES.execute("create table %s_%s_in (%s)".formatted(name, place, columns));
        return name + "_" + place;
    }

    private static void assertSame(String place, String table, String columns) {
        String select = "select " + columns.replaceAll("\\bat\\b", "\"at\"") + " from " + table;
        assertThat(YARD.ask(place, select))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(YARD.ask("shop", select + "_in"));
    }
}
