package dev.rekindle.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.testkit.Postgres;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("versions")
class NeverStoreTest {
    private static final NeverStore LISTED = new NeverStore(Set.of(
            new NeverStore.Entry("public.people", List.of("SSN")),
            new NeverStore.Entry("diary", List.of()),
            new NeverStore.Entry("public.payments", List.of("card")),
            new NeverStore.Entry("public.notes_old", List.of("body"))));

    private static Postgres postgres;
    private static Analyst analyst;

    @BeforeAll
    static void start() {
        postgres = Postgres.start();
        postgres.execute("""
                create table people (id int primary key, name text, ssn text);
                create table staff (wage int) inherits (people);
                create table diary (day date, entry text);
                create table claims (ssn text, amount int);
                create table payments (year int, card text, amount int) partition by list (year);
                create table payments_new partition of payments for values in (2) partition by list (amount);
                create table payments_rest partition of payments_new default;
                create table notes (year int, body text) partition by list (year);
                create table notes_old partition of notes for values in (1);
                create table letters (id int, sent date);
                alter table letters enable row level security, force row level security;
                create policy known on letters using (id in (select id from people where ssn <> ''));
                create view roster as select id, name, ssn as code from people;
                create function code_of(int) returns text stable language sql as 'select ssn from people where id = $1';
                create function name_of(people) returns text stable language sql as 'select $1.ssn'""");
        analyst = new Analyst(postgres, LISTED);
    }

    @AfterAll
    static void stop() {
        analyst.close();
        postgres.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select ssn from people",
                "select * from people",
                "table people",
                "select p from people p",
                "select to_jsonb(p) from people p",
                "select p.name_of from people p",
                "select count(*) from people where ssn = '1'",
                "select name from people order by ssn",
                "select count(*) from people group by ssn",
                "select c from people p(a, b, c)",
                "select name from (select distinct name, ssn from people) d",
                "select sum(amount) from claims natural join people",
                "select amount from claims where ssn in (select ssn from people where name = 'a')",
                "select code from roster",
                "select code_of(1)",
                "select sent from letters",
                "select ssn, random() from people",
                "select ssn from staff",
                "select count(*) from diary",
                "select card from payments",
                "select card from payments_new",
                "select * from payments_rest",
                "select body from notes"
            })
    void isNeverStored(String sql) {
        assertThat(analyst.cacheability(new Query("shop", sql)))
                .isInstanceOfSatisfying(
                        Cacheability.Bypass.class,
                        bypass -> assertThat(bypass.reason()).isEqualTo(Cacheability.Reason.NEVER_STORED));
        assertThat(analyst.remembers(new Query("shop", sql))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select name from people where id = 1",
                "select count(*) from people",
                "select name from roster",
                "select wage from staff",
                "select ssn from claims",
                "select sum(amount) from payments",
                "select amount from payments_rest",
                "select year from notes"
            })
    void isCached(String sql) {
        assertThat(analyst.cacheability(new Query("shop", sql))).isInstanceOf(Cacheability.Cacheable.class);
        assertThat(analyst.remembers(new Query("shop", sql))).isTrue();
    }
}
