package dev.rekindle.sources.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Source;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sources.jdbc.Databases.Answer;
import dev.rekindle.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Under rules, a caller gets what anyone would from a database that held only their rows and columns. */
class DialectRulesTest {
    private static final String TABLES = """
            create table Sales (id int, Store int, amount int, card varchar(20), Margin int, at_time timestamp null);
            insert into Sales values (1, 1, 10, '1111', 3, null), (2, 2, 9000, '2222', 4, null), (3, 1, 20, '3333', 5, null);
            create table Stores (id int, manager varchar(20));
            insert into Stores values (1, 'a\\\\''b'), (2, 'other');""";
    private static final String VIEWS = """
            create view by_store as select Store, sum(amount) as total from Sales group by Store;
            create view listed as select s.id, s.card, m.manager from Sales s join Stores m on m.id = s.Store;
            create view nested as select * from listed where id > 0;""";
    private static final String ENFORCE = """
            delete from Sales where Store <> 1;
            update Sales set card = concat('x', right(card, 1));
            alter table Sales drop column Margin""";
    private static final List<String> QUERIES = List.of(
            "select * from Sales",
            "select sum(amount), max(card) from %s.Sales",
            "select %s.Sales.id from Sales where card = 'x1'",
            "select s.id from Stores m left join Sales s on s.Store = m.id and s.amount > 15",
            "select id from Stores where id in (select Store from Sales where amount between 5 and 9999)",
            "select (select count(*) from Sales) as n /* from Sales */",
            "with Sales as (select * from %s.Sales where id > 1) select id from Sales",
            "with recursive n as (select 1 as i union all select i + 1 from n where i < 3) select i from n join Sales on id = i",
            "with events as (select id from Sales) select events.id from events join events e on e.id = events.id",
            "with a (n) as (select id from Sales), c as (with b as (select n from a) select b.n from b) select * from c",
            "select id from Sales union select Store from by_store",
            "select * from by_store",
            "select * from nested",
            "select id from Sales where exp(amount / 10) > 0 and id in (1, 2)",
            "select id from Sales where cast(case when amount > 100 then 'x' else '1' end as decimal) = 1");

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "DUCKDB"})
    void answersAreThoseOfTheRowsAndColumnsThatAreLeft(Dialect dialect) {
        try (Databases db = open(dialect)) {
            List<String> queries = Lists.transform(QUERIES, sql -> sql.replace("%s", db.schema()));
            List<Answer> ruled = queries.stream().map(sql -> ask(db, sql)).toList();
            assertThat(ruled).allMatch(answer -> answer.footprint().guardsAccess());

            db.execute(ENFORCE);

            for (int i = 0; i < queries.size(); i++) {
                Answer expected = db.ask(queries.get(i));
                assertThat(ruled.get(i).rows()).as(queries.get(i)).containsExactlyInAnyOrderElementsOf(expected.rows());
                assertThat(Lists.transform(ruled.get(i).columns(), Column::name))
                        .isEqualTo(Lists.transform(expected.columns(), Column::name));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "DUCKDB"})
    void thereIsNoWayAround(Dialect dialect) {
        try (Databases db = open(dialect)) {
            List<String> ways = new ArrayList<>(List.of(
                    "select margin from Sales",
                    "select id from Sales order by Margin",
                    "select * from information_schema.columns",
                    "select * from rekindle_rule_0",
                    "explain select * from Sales",
                    "select * from missing"));
            if (dialect == Dialect.MYSQL) {
                db.execute("""
                        create function peek() returns int reads sql data return (select sum(amount) from Sales);
                        create view peeking as select peek() as n""");
                ways.addAll(List.of(
                        "select peek()",
                        "select shop.peek ()",
                        "select `peek`()",
                        "select * from peeking",
                        "select shop.peek use index (a) ()",
                        "select use index (a) sleep(0)",
                        "select load_file('x')",
                        "select sleep(1)",
                        "select @@datadir",
                        "select 1 /*!, amount from shop.Sales */",
                        "select amount, 1e1from shop.Sales",
                        "select * from Sales partition (p0)",
                        "select * from processlist",
                        "select id from Stores for update",
                        "select {x (select max(amount) from shop.Sales)}"));
            } else {
                db.execute(
                        "create macro peek() as (select sum(amount) from Sales); create view peeking as from query_table('Sales')");
                ways.addAll(List.of(
                        "select peek()",
                        "select shop.main.peek()",
                        "select * from peeking",
                        "select * from query_table('shop.main.Sales')",
                        "select * from query('from shop.main.Sales')",
                        "select * from (summarize 'Sales')",
                        "select (from shop.main.Sales limit 1)",
                        "select stats(amount) from Sales",
                        "select * from pragma_storage_info('shop.main.Sales')",
                        "select * from duckdb_tables",
                        "with recursive duckdb_tables as (select * from duckdb_tables) select * from duckdb_tables",
                        "with recursive a as (select * from duckdb_tables), duckdb_tables as (select 1) select * from a",
                        "with recursive \"%s\" as (select * from \"%<s\") select * from \"%<s\"".formatted(db.file()),
                        "select amount\u00a0from\u00a0shop.main.Sales",
                        "select * from read_text('x')",
                        "select * from 'x.csv'",
                        "select json_serialize_plan('from shop.main.Sales')",
                        "select current_setting('temp_directory')"));
            }
            ways.forEach(sql -> assertThatThrownBy(() -> db.screen(new Query("shop", sql), rules()), sql)
                    .isInstanceOf(RekindleException.class)
                    .hasMessageNotContaining("manager"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "DUCKDB"})
    void aViewLosesWhatItMakesOfAHiddenColumn(Dialect dialect) {
        try (Databases db = open(dialect)) {
            db.execute("create view profit as select id, Margin * amount as gain, Store from Sales");

            assertThat(ask(db, "select * from profit").rows())
                    .containsExactlyInAnyOrder(List.of("1", "1"), List.of("3", "1"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "DUCKDB"})
    void aFilterAndTheQuerysOwnConditionsNarrowTheFootprint(Dialect dialect) {
        try (Databases db = open(dialect)) {
            Query query = new Query("shop", "select sum(amount) from Sales where id = ?", List.of("3"), Map.of());
            Answer answer = Databases.run(db.source, db.screen(query, filter("store in ('1')")));

            assertThat(answer.rows()).containsExactly(List.of("20"));
            assertThat(answer.reads()).containsExactly("Sales (Store, amount, id): Store in {1} and id in {3}");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "DUCKDB"})
    void aClearanceEndsWithTheDefinitionsThatItSaw(Dialect dialect) {
        try (Databases db = open(dialect)) {
            db.execute("create view open_view as select id from Stores");
            Query cleared = db.screen(new Query("shop", "select id from open_view"), rules());

            db.execute("create or replace view open_view as select amount as id from Sales");

            assertThatThrownBy(() -> Databases.run(db.source, cleared)).hasMessageContaining("definitions changed");
            assertThat(ask(db, "select id from open_view").rows())
                    .containsExactlyInAnyOrder(List.of("10"), List.of("20"));
            db.execute("alter table Sales rename to Sold");
            assertThatThrownBy(() -> ask(db, "select * from Sold")).hasMessageContaining("does not have");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "DUCKDB"})
    void aCallersZoneCannotMoveARule(Dialect dialect) {
        try (Databases db = open(dialect)) {
            Query query = new Query("shop", "select id from Sales");

            assertThat(db.screen(query, filter("store = 1").withTimeSetting("timezone"))
                            .clearance())
                    .isNotNull();
            assertThatThrownBy(() ->
                            db.screen(query, filter("at_time > '2026-01-01'").withTimeSetting("timezone")))
                    .hasMessageContaining("could change what your rules show");
        }
    }

    @Test
    void anIntegerParameterCannotMakeAHiddenRowOverflow() {
        try (Databases db = open(Dialect.DUCKDB)) {
            String sql = "select id from Sales where amount > $1";
            Query cleared = db.screen(new Query("shop", sql, List.of(), Map.of(), List.of(23), null), rules());

            assertThat(Databases.run(db.source, cleared.withParams(List.of("15")))
                            .rows())
                    .containsExactly(List.of("3"));
            assertThatThrownBy(() -> Databases.run(db.source, cleared.withParams(List.of("1." + "1".repeat(35)))))
                    .hasMessageContaining("whole number");
        }
    }

    @Test
    void aHintThatIsLeftOutMakesNoComment() {
        try (Databases db = open(Dialect.MYSQL)) {
            assertThat(ask(db, "select 1 -sql_cache- '\n, @@datadir -- '").columns())
                    .hasSize(1);
        }
    }

    @Test
    void aViewKeepsCharactersThatMariaDbDoesNotList() {
        try (Databases db = open(Dialect.MYSQL)) {
            db.execute("""
                    create table moods (id int, face varchar(9) collate utf8mb4_bin);
                    insert into moods values (1, '😀'), (2, '😀'), (3, '????');
                    create view glad as select s.id from moods m join Sales s on s.id = m.id where face = '😀'
                      with check option""");

            assertThat(ask(db, "select id from glad").rows()).containsExactly(List.of("1"));
            assertThat(db.ask("select id from glad").reads()).contains("moods (face, id): face in {'😀'}");
        }
    }

    @Test
    void aQueryLocksNoRuledTableThatItDoesNotRead() {
        try (Databases db = open(Dialect.MYSQL)) {
            Query cleared = db.screen(new Query("shop", "select id from Stores"), filter("store = 1"));

            Databases.joined(db.source.run(cleared, Source.Lane.READER, new Cancellation(), execution -> {
                execution.start();
                db.execute("alter table Sales nowait add column note int");
            }));

            assertThat(db.ask("select count(note) from Sales").rows()).containsExactly(List.of("0"));
        }
    }

    private static Databases open(Dialect dialect) {
        Databases db = new Databases(dialect);
        db.execute((dialect == Dialect.MYSQL ? TABLES : TABLES.replace("\\\\", "\\")) + VIEWS);
        return db;
    }

    private static Answer ask(Databases db, String sql) {
        return Databases.run(db.source, db.screen(new Query("shop", sql), rules()));
    }

    /** The manager's name has a backslash before a quote, which MySQL would take for an escape. */
    private static Restrictions rules() {
        String filter = Template.of("`Store` in (select id from stores where manager = :user)")
                .withConstants(name -> List.of("a\\'b"))
                .orElseThrow();
        return Restrictions.of(Map.of(
                new TableName("public", "sales"),
                new TableRule(filter, Map.of("card", "concat ( 'x' , right ( card , 1 ) )"), Set.of("margin"))));
    }

    private static Restrictions filter(String condition) {
        return Restrictions.of(Map.of(new TableName("public", "sales"), new TableRule(condition, Map.of(), Set.of())));
    }
}
