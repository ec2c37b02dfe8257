package dev.rekindle.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Source;
import dev.rekindle.testkit.Postgres;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a restricted caller gets, and each way around the rules. */
@Tag("versions")
class RulesTest {
    private static final TableName SALES = new TableName("public", "sales");
    private static final Map<TableName, TableRule> RULES = Map.of(
            SALES,
            new TableRule("region = 'north'", Map.of("card", "right(card, 4)", "note", "null"), Set.of("cost")),
            new TableName("public", "events"),
            new TableRule(
                    "events.region in (select region from entitlements where login = 'viewer')", Map.of(), Set.of()),
            new TableName("public", "logs_south"),
            new TableRule("false", Map.of(), Set.of()),
            new TableName("public", "codes"),
            new TableRule(null, Map.of("code", "code::int / 100"), Set.of()),
            new TableName("public", "store_names"),
            new TableRule("id = 1", Map.of(), Set.of()),
            new TableName("public", "sales_count"),
            TableRule.OPEN,
            new TableName("public", "ruled_columns"),
            new TableRule("id = 2", Map.of("cost", "0"), Set.of("label")),
            new TableName("public", "papers"),
            new TableRule("id = 1", Map.of(), Set.of()),
            new TableName("public", "drafts"),
            new TableRule("id = 1", Map.of(), Set.of()),
            new TableName("public", "laundered"),
            new TableRule("true", Map.of(), Set.of()));

    private static Postgres postgres;
    private static Viewer viewer;

    @BeforeAll
    static void start() throws IOException {
        postgres = Postgres.start();
        postgres.executeAsSuperuser("create role clerk; grant clerk to app; grant usage on schema statistics to app");
        postgres.execute(resource("rules.sql"));
        viewer = new Viewer(postgres);
    }

    @AfterAll
    static void stop() {
        viewer.close();
        postgres.close();
    }

    /** Each line is {@code query => rows}, with semicolons between rows, or {@code query => !SQLSTATE words}. */
    @TestFactory
    Stream<DynamicTest> cases() throws IOException {
        return resource("rules.txt")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> DynamicTest.dynamicTest(line, () -> {
                    String[] parts = line.split(" =>", 2);
                    String expected = parts[1].strip();
                    String outcome = outcome(new Query("shop", parts[0]));
                    assertThat(outcome).as(line).doesNotContain("secret");
                    if (expected.startsWith("!")) {
                        assertThat(outcome).as(line).contains(expected.split(" ", 2));
                    } else {
                        assertThat(outcome).as(line).isEqualTo(expected);
                    }
                }));
    }

    @Test
    void indexesServeAQueryBehindTheBarrier() {
        for (String sql : List.of(
                "select * from sales where id = 2",
                "select * from sales s where s.id between 1 + 1 and 3",
                "select (select max(amount) from sales s where s.id = t.id) from stores t")) {
            Query screened = viewer.screen(new Query("shop", sql), RULES);
            String plan =
                    postgres.query("explain (format json) " + screened.sql()).toString();
            assertThat(plan).as(sql).contains("sales_pkey", "Index Cond");
        }
    }

    @Test
    void parametersKeepTheirTypes() {
        assertThat(outcome(query("select id from sales where id = any($1) order by 1", "{1,2,3}")))
                .isEqualTo("1;2");
        assertThat(outcome(query("select id from sales where amount * 2 > $1 and id > $1", "1.5")))
                .isEqualTo("2");
    }

    @Test
    void filtersNarrowTheFootprintAndGuardAccess() {
        Footprint footprint =
                viewer.footprint(viewer.screen(new Query("shop", "select sum(amount) from sales"), RULES));
        assertThat(footprint.guardsAccess()).isTrue();
        assertThat(footprint.reads()).singleElement().satisfies(read -> {
            assertThat(read.columns()).containsExactlyInAnyOrder("amount", "region");
            assertThat(read.rowsInWords()).contains("north");
        });
    }

    /** Screening by precedent must give exactly what the source would, or decline. */
    @Test
    void otherLiteralsAreScreenedAlike() throws IOException {
        int replayed = 0;
        for (String line : resource("rules.txt")
                .lines()
                .filter(text -> text.contains(" =>") && !text.contains("=> !"))
                .toList()) {
            String sql = line.split(" =>", 2)[0];
            Query other = new Query(
                    "shop", sql.replaceAll("([=<>] )\\d+", "$17").replaceAll("= '(north|south)'", "= 'east'"));
            Optional<Query> alike = viewer.precedent(new Query("shop", sql), Restrictions.of(RULES))
                    .alike()
                    .apply(other);
            if (alike.isPresent()) {
                assertThat(alike.get()).as(sql).isEqualTo(viewer.screen(other, RULES));
                replayed += other.sql().equals(sql) ? 0 : 1;
            }
        }
        assertThat(replayed).isGreaterThan(3);

        Source.Screened first = viewer.precedent(new Query("shop", "select 1 from stores"), Restrictions.of(RULES));
        assertThat(first.alike().apply(new Query("shop", "select 1 from sales")))
                .isEmpty();
        assertThat(first.alike().apply(new Query("shop", "select pg_sleep(1) from stores")))
                .isEmpty();
    }

    @Test
    void unrelatedRulesLeaveTheClearedQueryAsItIs() {
        Query query = new Query("shop", "select count(*) from sales");
        assertThat(viewer.screen(query, Map.of(SALES, RULES.get(SALES)))).isEqualTo(viewer.screen(query, RULES));
    }

    @Test
    void aClearanceEndsWhenAViewComesToReadARuledTable() {
        postgres.execute("create view turncoat as select 'open'::text as word");
        Query query = new Query("shop", "select word from turncoat");
        Query cleared = viewer.screen(query, RULES);
        assertThat(viewer.run(cleared)).containsExactly("open");
        postgres.execute("create or replace view turncoat as select max(card) as word from sales");
        assertThatThrownBy(() -> viewer.run(cleared)).hasMessageContaining("changed");
        assertThat(outcome(query)).isEqualTo("2222");
    }

    @Test
    void aClearanceEndsWhenItsNameComesToMeanARuledTable() {
        postgres.execute("create schema first; create table public.twin as select 'open' as word");
        postgres.execute("create table origin (word text); insert into origin values ('secret')");
        Map<TableName, TableRule> rules =
                Map.of(new TableName("public", "origin"), new TableRule("false", Map.of(), Set.of()));
        Query query = new Query("shop", "table twin", List.of(), Map.of("search_path", "first, public"));
        Query cleared = viewer.screen(query, rules);
        postgres.execute("create view first.twin as table origin");
        assertThatThrownBy(() -> viewer.run(cleared)).hasMessageContaining("changed");
        assertThat(viewer.run(viewer.screen(query, rules))).isEmpty();
    }

    @Test
    void aRuleThatNoLongerFitsRefuses() {
        Query query = new Query("shop", "table stores");
        TableName stores = new TableName("public", "stores");
        assertThatThrownBy(() -> viewer.screen(query, Map.of(new TableName("public", "renamed"), RULES.get(SALES))))
                .hasMessageContaining("public.renamed, which the source does not have");
        assertThatThrownBy(() -> viewer.screen(query, Map.of(stores, new TableRule(null, Map.of(), Set.of("gone")))))
                .hasMessageContaining("a column that public.stores does not have");
        assertThatThrownBy(() -> viewer.screen(query, Map.of(stores, new TableRule("gone = 1", Map.of(), Set.of()))))
                .hasMessageContaining("rejects a rule on public.stores with SQLSTATE 42703");
    }

    @Test
    void theSourcesOwnGrantsStillHold() {
        Map<String, String> clerk = Map.of("role", "clerk");
        assertThat(outcome(new Query("shop", "select id from sales order by 1", List.of(), clerk)))
                .isEqualTo("1;2");
        assertThat(outcome(new Query("shop", "select amount from sales", List.of(), clerk)))
                .startsWith("!");
        assertThat(outcome(new Query("shop", "table events", List.of(), clerk))).startsWith("!42501");
        assertThat(outcome(new Query("shop", "select id from all_sales", List.of(), clerk)))
                .startsWith("!42501");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            true  ; tenant in ('100234', '2027-01-02') and '**' || right(region, 4) <> lower(tenant)
            true  ; day is null and seen < until
            true  ; region in (select region from postings where login = 'viewer' and ends > now())
            true  ; exists (select * from open_postings p join entitlements using (login) where p.region = visits.region)
            false ; day = '01/02/2027'
            false ; born < '2000-01-02'
            false ; stay = '[01/02/2027,)'
            false ; day <= seen
            false ; seen between now() and '2027-01-02'
            false ; current_date > '2027-01-02'
            false ; seen || '' like 'x'
            false ; visits::text like 'x'
            false ; tenant::date is not null
            false ; to_char(now(), 'HH') = tenant
            false ; region in (select region from begun_postings)
            false ; region in (select b from postings p(a, b, c) where c > '01/02/2027')
            false ; exists (select from postings natural join (select seen as since from visits) v)
            """)
    void aZoneMayBeSetOnlyWhereItCannotChangeARule(boolean allowed, String filter) {
        Restrictions rules =
                Restrictions.of(Map.of(new TableName("public", "visits"), new TableRule(filter, Map.of(), Set.of())));
        Restrictions zoned = rules.withTimeSetting("timezone");
        Query query = new Query("shop", "table visits");
        List<String> rows = viewer.run(viewer.screen(new Query("shop", "select 1"), zoned));
        assertThat(rows).containsExactly("1");
        assertThat(viewer.screen(query, rules).sql()).contains("rekindle_rule");
        if (allowed) {
            assertThat(viewer.screen(query, zoned).sql())
                    .isEqualTo(viewer.screen(query, rules).sql());
        } else {
            assertThatThrownBy(() -> viewer.screen(query, zoned)).hasMessageContaining("with \"timezone\" set");
        }
    }

    @Test
    void aCallerWithNoRulesIsStillScreened() {
        assertThat(viewer.run(viewer.screen(new Query("shop", "select total_sales()"), Map.of())))
                .hasSize(1);
        assertThatThrownBy(() -> viewer.screen(new Query("shop", "select set_config('role', 'app', true)"), Map.of()))
                .hasMessageContaining("set_config");
    }

    private static Query query(String sql, String param) {
        return new Query("shop", sql, List.of(param), Map.of());
    }

    private static String outcome(Query query) {
        try {
            return String.join(";", viewer.run(viewer.screen(query, RULES)));
        } catch (RekindleException refused) {
            return "!" + refused.sqlState() + " " + refused.getMessage();
        }
    }

    private static String resource(String name) throws IOException {
        return Resources.toString(Resources.getResource(name), UTF_8);
    }
}
