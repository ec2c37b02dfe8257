package dev.rekindle.sources.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.sources.Runner;
import dev.rekindle.sources.wire.Address;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is cached under a publication, and what happens to it when that changes. */
@Tag("versions")
class PublicationTest {
    private static final Postgres POSTGRES = Postgres.start();
    private static final Runner RUNNER = new Runner(Runner.settings(POSTGRES.url(), POSTGRES.url(), "p"));
    private static final boolean FILTERS = POSTGRES.majorVersion() >= 15;

    @BeforeEach
    void createTables() {
        POSTGRES.executeAsSuperuser("drop publication if exists p; drop schema if exists public, other cascade");
        POSTGRES.execute("""
                create schema public;
                create schema other;
                create table t (id int primary key, a int, b int, twice int generated always as (a * 2) stored);
                create table u (id int primary key);
                create table keyless (n int);
                create table parent (id int primary key) partition by range (id);
                create table other.leaf partition of parent default;
                create table base (id int primary key);
                create table other.heir (primary key (id)) inherits (base);
                create view v as select id from u;
                create materialized view m as select id from t;
                create function counted() returns bigint stable language sql as 'select count(*) from public.u'""");
    }

    @AfterAll
    static void stop() {
        RUNNER.close();
        POSTGRES.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            for table t | select a from t |
            for table t | select 1 |
            for table t | select id from u | Run ALTER PUBLICATION p ADD TABLE public.u.
            for table t | select id from v | public.u is not in publication p
            for table t | select counted() | public.u is not in publication p
            for table t | select n from keyless | First give it a primary key or REPLICA IDENTITY FULL
            for all tables | select id from m | public.m is a materialized view
            for all tables | select count(*) from v, parent, base |
            for table t | select twice from t | the column twice of public.t
            for table t | select id from t where twice = 2 | It is generated
            for table t | select t from t | It is generated
            for table t with (publish = 'insert, truncate') | select a from t | leaves out UPDATE, DELETE,
            for table t with (publish = 'insert, update, delete') | select a from t | leaves out TRUNCATE,
            for table parent | select id from parent |
            for table other.leaf | select id from parent |
            for table parent | select id from other.leaf |
            for table parent with (publish_via_partition_root) | select id from parent | publish_via_partition_root = false
            for all tables with (publish_via_partition_root) | select id from other.leaf | other.leaf is a partition
            for all tables with (publish_via_partition_root) | select id from u |
            for table base | select id from base |
            for table only base | select id from base | other.heir is not in publication p
            """)
    void whatIsLeftOutIsNotCached(String publication, String sql, @Nullable String explanation) {
        POSTGRES.executeAsSuperuser("create publication p " + publication);

        assertExplained(sql, explanation);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            for table t where (id > 0), u | select a from t | has a row filter on public.t
            for table t where (id > 0), u | select id from u |
            for table parent, other.leaf where (id > 0) | select id from parent | has a row filter on other.leaf
            for table t (id, a) | select sum(a) from t |
            for table t (id, a) | select a from t order by b | Add it to the table's column list
            for tables in schema public | select count(*) from u, parent |
            for tables in schema public | select id from base | other.heir is not in publication p
            """)
    void soAreFilteredRowsUnlistedColumnsAndOtherSchemas(String publication, String sql, @Nullable String explanation) {
        assumeTrue(FILTERS);
        whatIsLeftOutIsNotCached(publication, sql, explanation);
    }

    @Test
    void generatedColumnsAreCachedWhereTheyArePublished() {
        assumeTrue(POSTGRES.majorVersion() >= 18);
        whatIsLeftOutIsNotCached("for table t with (publish_generated_columns = stored)", "select twice from t", null);
    }

    @Test
    void aMissingPublicationIsNamedAndTheFixIsTakenUp() {
        assertExplained("select id from u", "Publication \"p\" does not exist");
        POSTGRES.execute("create publication \"P\"");
        assertThatThrownBy(() -> new CapturedStream(POSTGRES.url(), "p"))
                .hasMessageContaining("has the publications [P]");

        POSTGRES.execute("alter publication \"P\" rename to p");
        assertExplained("select id from u", "ADD TABLE");
        POSTGRES.execute("alter publication p add table u");
        assertExplained("select id from u", null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table u | alter publication p drop table u | alter publication p add table u
            table u | alter publication p set (publish = 'update') | alter publication p set (publish = 'insert, update, delete, truncate')
            table u | drop publication p | create publication p for table u
            table parent | alter publication p drop table parent | alter publication p add table parent
            table parent | alter table parent detach partition other.leaf | alter table parent attach partition other.leaf default
            all tables | alter publication p rename to q | alter publication q rename to p
            tables in schema public | alter publication p drop tables in schema public | alter publication p add tables in schema public
            tables in schema public | alter table u set schema other | alter table other.u set schema public
            """)
    void aTableThatFallsOutForAMomentIsNoticed(String publication, String out, String back) {
        assumeTrue(FILTERS || !publication.contains("schema"));
        String table = publication.contains("parent") ? "other.leaf" : "u";
        POSTGRES.executeAsSuperuser("create publication p for " + publication);
        try (CapturedStream stream = new CapturedStream(POSTGRES.url(), "p")) {
            FillToken token = stream.admit(RUNNER, "select id from " + table);

            POSTGRES.executeAsSuperuser(
                    "begin; set local search_path = public, other; %s; insert into %s values (1); %s; commit"
                            .formatted(out, table, back));

            assertThat(stream.stands(token)).isFalse();
        }
    }

    @Test
    void anotherTablesEntryLeavesAResultAlone() {
        POSTGRES.execute("create publication p for table t, base");
        try (CapturedStream stream = new CapturedStream(POSTGRES.url(), "p")) {
            FillToken token = stream.admit(RUNNER, "select a from t where id = 1");

            POSTGRES.execute("insert into t values (2); drop table base cascade");
            assertThat(stream.stands(token)).isTrue();
            POSTGRES.execute("alter publication p add table u");
            assertThat(stream.stands(token)).isEqualTo(isMended());
        }
    }

    @Test
    void aWriterThatSpansATablesEntryIsNotMissed() throws SQLException {
        POSTGRES.execute("create publication p");
        try (CapturedStream stream = new CapturedStream(POSTGRES.url(), "p");
                Connection writer = POSTGRES.begin()) {
            Sql.execute(writer, "insert into u values (1)");
            POSTGRES.execute("alter publication p add table u");
            if (!isMended()) {
                assertThat(stream.end()).hasMessageContaining("publication p was altered");
                return;
            }
            FillToken token = stream.admit(RUNNER, "select id from u");

            writer.commit();

            assertThat(stream.stands(token)).isFalse();
            FillToken refilled = stream.admit(RUNNER, "select id from u");
            POSTGRES.execute("insert into u values (2)");
            assertThat(stream.stands(refilled)).isFalse();
        }
    }

    @Test
    void fullIdentityIsNotAdvisedWhereItWouldMakeUpdatesFail() {
        assumeTrue(FILTERS);
        POSTGRES.execute(
                "create publication p for table t (id, a), u; insert into t values (1); insert into u values (1)");
        try (CapturedStream stream = new CapturedStream(POSTGRES.url(), "p")) {
            stream.watch("t", Map.of());
            stream.watch("u", Map.of());

            assertThat(stream.commit("delete from t", "delete from u").get(0).changes())
                    .map(TableChanges::oldRowsWithheld)
                    .containsExactly(false, true);
        }
    }

    private static boolean isMended() {
        try (Session session = Session.open(Address.parse(POSTGRES.url()), "test")) {
            return PublicationWatch.isMended(session);
        }
    }

    private static void assertExplained(String sql, @Nullable String explanation) {
        Cacheability cacheability = RUNNER.cacheability(sql);
        if (explanation == null) {
            assertThat(cacheability).isInstanceOf(Cacheability.Cacheable.class);
        } else {
            assertThat(cacheability).isInstanceOfSatisfying(Cacheability.Bypass.class, bypass -> {
                assertThat(bypass.reason()).isEqualTo(Cacheability.Reason.UNTRACKED_RELATION);
                assertThat(bypass.explanation()).contains(explanation);
            });
        }
    }
}
