package dev.rekindle.flows;

import static dev.rekindle.flows.Yard.POSTGRES;
import static dev.rekindle.flows.Yard.YARD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TargetTest {
    private static final String SINCE = "parameters: {since: 'sinceLastUpdate(2020-01-01)'}\n";

    @Test
    void aTableHasOneFlowThroughWhicheverTarget() {
        YARD.addTarget("twin", POSTGRES.url().replace("127.0.0.1", "localhost"));
        YARD.flow("only_one", "shop", "mart", "select 1 v", "");
        String second =
                "{kind: Flow, name: second, source: shop, sql: select 2 v, into: {target: twin, table: only_one}}";
        assertThatThrownBy(() -> YARD.apply(second)).hasMessageContaining("Flow/only_one loads that table");

        YARD.addTarget("twin", POSTGRES.url(), "schema: elsewhere");
        YARD.apply(second);
        assertThatThrownBy(() -> YARD.addTarget("twin", POSTGRES.url()))
                .hasMessageContaining("This would break Flow/second");
    }

    @Test
    void aLoadPastTheSpoolLimitIsRefusedAndLeavesTheTable() {
        YARD.addTarget("narrow", POSTGRES.url(), "spoolLimit: 100K");
        YARD.flow("spooled", "shop", "narrow", "select generate_series(1, 100) v", "");
        YARD.load("spooled");
        YARD.flow("spooled", "shop", "narrow", "select generate_series(1, 100000) v", "");
        assertThat(YARD.refusal("spooled")).contains("100K", "spoolLimit");
        assertThat(POSTGRES.number("select count(*) from spooled")).isEqualTo(100);
    }

    @Test
    void aLoadThatWaitsForItsTableCanBeCancelled() throws SQLException {
        YARD.flow("locked_out", "shop", "mart", "select 1 v", "mode: append");
        YARD.load("locked_out");
        try (Connection holder = POSTGRES.begin()) {
            Sql.execute(holder, "lock locked_out");
            Run run = YARD.start(FlowJob.NAME, "locked_out");
            POSTGRES.awaitBlocked(1);
            YARD.runs.cancel(run.id(), "test");
            assertThat(YARD.await(run).state()).isEqualTo(Run.State.CANCELLED);
        }
        assertThat(POSTGRES.number("select count(*) from locked_out")).isEqualTo(1);
    }

    @Test
    void aTableThatIsMadeAnewTakesValuesInItsNewTypes() {
        String values = "select 0.123456789::%s v from generate_series(1, 20)";
        YARD.flow("retyped", "shop", "mart", values.formatted("real"), "batchInsertSize: 1");
        YARD.load("retyped");
        YARD.flow("retyped", "shop", "mart", values.formatted("float8"), "batchInsertSize: 1");
        YARD.load("retyped");
        assertThat(YARD.ask("mart", "select distinct v from retyped")).containsExactly("0.123456789");
    }

    @Test
    void aConnectionThatDiedBetweenLoadsCostsNoAttemptAndNoneIsKeptForLong() {
        String connections = " from pg_stat_activity where application_name = 'rekindle-target'";
        YARD.flow("before_cut", "shop", "mart", "select 1 v", "");
        YARD.flow("after_cut", "shop", "mart", "select 1 v", "");
        YARD.load("before_cut");
        POSTGRES.executeAsSuperuser("select pg_terminate_backend(pid, 10000)" + connections);
        assertThat(YARD.load("after_cut")).startsWith("Read 1 rows");
        Patience.until("it is closed", () -> POSTGRES.number("select count(*)" + connections) == 0);
    }

    @Test
    void anyJdbcDatabaseTakesEveryMode() throws Exception {
        Class<?> driver = Class.forName("org.h2.Driver");
        Files.copy(
                Path.of(driver.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()),
                YARD.options().drivers().resolve("h2.jar"));
        String url = "jdbc:h2:mem:other;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE";
        YARD.addSource("other", url, NeverStore.NOTHING);
        YARD.apply("{kind: Target, name: other, url: '%s'}".formatted(url));
        POSTGRES.execute("""
                create table parts (id int, code text, price numeric(9, 2), weight float8, sold date, live boolean, stamp timestamptz default now());
                insert into parts values (1, 'a', 1.50, 0.1, '2026-01-31', true), (1, 'A', null, null, null, null), (2, 'é', -2, 2.5, '2026-02-01', false)""");
        String changed = "select * from parts where stamp >= :since";
        Map<String, List<String>> flows = Map.of(
                "h2_upsert", List.of(changed, SINCE + "key: [id, code]\nbatchInsertSize: 2"),
                "h2_new", List.of(changed, SINCE + "key: [id, code]\nmode: insert-new"),
                "h2_keyless", List.of(changed, SINCE),
                "h2_replace", List.of("table parts", ""),
                "h2_reload",
                        List.of(
                                changed,
                                "parameters: {since: now() - 7d}\nmode: delete-and-insert\ndelete: 'stamp >= :since'"));
        flows.forEach((name, flow) -> YARD.flow(name, "shop", "other", flow.get(0), flow.get(1)));
        flows.keySet().forEach(YARD::load);
        POSTGRES.execute("insert into parts values (3, '', 0.01)");
        flows.keySet().forEach(YARD::load);
        String select =
                "select id, code, price, weight, sold, live, cast(extract(epoch from stamp) * 1000000 as bigint) from ";
        List<String> expected = YARD.ask("shop", select + "parts order by id, ascii(code)");
        assertThat(Maps.toMap(flows.keySet(), name -> YARD.ask("other", select + name + " order by id, code")))
                .allSatisfy((name, rows) -> assertThat(rows).as(name).isEqualTo(expected));

        YARD.flow("h2_long", "shop", "other", "select 'x' || repeat(' ', 4000) as padded", "");
        assertThat(YARD.refusal("h2_long")).contains("Column padded", "cannot hold exactly");
    }
}
