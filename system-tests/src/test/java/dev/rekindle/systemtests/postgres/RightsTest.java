package dev.rekindle.systemtests.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.client.CatalogClient;
import dev.rekindle.client.RekindleClient;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Logins, rights and identities on connections that stay open. */
class RightsTest {
    private static final String REGIONS = "select string_agg(distinct region, ',') from sales";

    @Test
    void refusesAWrongTokenUserOrSource() {
        Port.ENDPOINT.apply("{kind: User, name: stranger}");
        Map<Port.Account, String> refusals = Map.of(
                new Port.Account(Port.ADMIN.port(), "admin", "wrong"),
                "28P01",
                new Port.Account(Port.ADMIN.port(), "admin", Port.RESTRICTED.password()),
                "28P01",
                Port.account("stranger"),
                "3D000");
        refusals.forEach((account, sqlState) -> assertThatThrownBy(account::connect)
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(sqlState)));
    }

    @Test
    void appliesRulesOnEveryPathToTheSource() throws IOException {
        try (RawClient client = RawClient.logIn(Port.RESTRICTED)) {
            for (String line : List.of(
                    "select distinct region from sales",
                    "copy sales (region) to stdout",
                    "copy sales to stdout",
                    "begin isolation level serializable; select region from sales; commit",
                    "copy (select region from sales) to stdout binary",
                    "begin; declare c cursor for select region from sales; fetch all c; commit",
                    "| P - - select array[region] from sales | B - - - 1 | E - 0 | S")) {
                assertThat(String.join("\n", client.exchange(line)))
                        .as(line)
                        .contains("north")
                        .doesNotContain("south");
            }
            for (String line : List.of(
                    "copy pg_stats to stdout",
                    "declare c cursor with hold for select * from pg_stat_activity",
                    "| P - - select * from pg_stats | DS - | S",
                    "show all",
                    "explain select * from sales",
                    "set role clerk",
                    "select set_config('app.store', '1', false)",
                    "set rekindle.user = admin")) {
                assertThat(client.exchange(line)).as(line).contains("E ERROR 42501");
            }
        }
    }

    @Test
    void aDriversTimeZoneBarsOnlyTheTablesWhoseRulesItCouldChange() throws SQLException {
        Port.POSTGRES.execute("""
                create table zoned_access as select 'traveller' as login, 100234 as shop;
                create table zoned_shops as select 100234 as shop union all select 7;
                create table zoned_days as select current_date as day""");
        Port.Account traveller = Port.restricted("traveller");
        Port.ENDPOINT.apply("""
                - {kind: Rule, name: zoned-shops, source: shop, table: zoned_shops, to: {users: traveller},
                   filter: "shop in (select shop from zoned_access where login = :user)"}
                - {kind: Rule, name: zoned-days, source: shop, table: zoned_days, to: {users: traveller},
                   filter: day >= current_date}""");
        try (Connection connection = traveller.connect()) {
            Sql.execute(connection, "set time zone 'Asia/Tokyo'");
            assertThat(Port.awaitHit(connection, "select sum(shop) from zoned_shops"))
                    .isEqualTo("100234");
            Port.assertRefused(connection, "table zoned_days", "42501");
        }
    }

    @Test
    void endsAConnectionWhoseUserIsGone() throws SQLException {
        try (Connection connection = Port.restricted("leaver").connect()) {
            assertThat(Port.awaitHit(connection, REGIONS)).isEqualTo("north");

            Port.ENDPOINT.apply("{kind: User, name: leaver, disabled: true}");

            Port.assertRefused(connection, REGIONS, "28000");
            assertThat(connection.isValid(5)).isFalse();
        }
    }

    @Test
    void stopsAnOpenCursorWhenItsRuleChanges() throws SQLException {
        try (Connection connection = Port.restricted("mover").connect()) {
            Sql.execute(connection, "declare c cursor with hold for select region from sales");
            Port.ENDPOINT.apply("{kind: Group, name: unrelated}");
            assertThat(Port.text(connection, "fetch c")).isEqualTo("north");

            Port.ENDPOINT.apply(
                    "{kind: Rule, name: mover, source: shop, table: public.sales, to: {users: [mover]}, filter: \"region = 'west'\"}");

            Port.assertRefused(connection, "fetch c", "42501");
            assertThat(Port.text(connection, REGIONS)).isEqualTo("west");
        }
    }

    @Test
    void stopsACursorThatAnAdministratorOpenedAsSomeoneElse() throws SQLException {
        Port.restricted("borrowed");
        try (Connection connection = Port.ADMIN.connect("options=-c%20rekindle.user=borrowed")) {
            Sql.execute(connection, "declare c cursor with hold for select region from sales");
            assertThat(Port.text(connection, "fetch c")).isEqualTo("north");
            Port.ENDPOINT.apply(
                    "{kind: Rule, name: borrowed, source: shop, table: public.sales, to: {users: [borrowed]}, filter: 'false'}");

            Port.assertRefused(connection, "fetch c", "42501");
        }
    }

    @Test
    void keepsBinaryValuesExactWhenAMappingChangesTheirText() throws IOException {
        String ask = "| P - - select pi() | B - - - 1 | E - 0 | S";
        try (RawClient client = RawClient.logIn(Port.restricted("rounded"))) {
            List<String> exact = client.exchange(ask);
            Port.ENDPOINT.apply(
                    "{kind: Mapping, name: rounded, source: shop, to: {users: [rounded]}, settings: {extra_float_digits: '-9'}}");
            assertThat(client.exchange("select pi()")).anyMatch(reply -> reply.endsWith("3.14159"));

            assertThat(client.exchange(ask)).isEqualTo(exact);
        }
    }

    @Test
    void auditsRefusalsWithTheUserAndTheirAddress() throws SQLException {
        try (Connection connection = Port.restricted("audited").connect()) {
            Port.assertRefused(connection, "select 1 from pg_stats", "42501");
        }
        CatalogClient catalog = new RekindleClient(URI.create(Port.ENDPOINT.url()), Port.ENDPOINT.token()).catalog();

        assertThat(Patience.until(
                        "it is recorded",
                        () -> Unchecked.get(() -> catalog.audit(Map.of("type", "refusal", "principal", "audited"), 9)),
                        records -> !records.isEmpty()))
                .map(CatalogClient.AuditRecord::detail)
                .containsExactly("PostgreSQL statement from 127.0.0.1: select ? from pg_stats");
    }

    @Test
    void tellsTheSourceWhoAsksAndPassesTheirComments() throws Exception {
        String sql =
                "-- tile 7 */ ; /*\nselect /* inner */ array[id] from aside.parted, (select region from sales) s; -- hash";
        for (Port.Account account : List.of(Port.ADMIN, Port.RESTRICTED)) {
            try (RawClient client = RawClient.logIn(account)) {
                try (Connection lock = Port.POSTGRES.begin()) {
                    // Only planning waits for a partition, so what is seen waiting is the query itself.
                    Sql.execute(lock, "lock table aside.part");
                    client.send(RawClient.message('Q', sql));
                    Port.POSTGRES.awaitRunning("/*rekindle_user='" + account.user() + "'*/", 1);
                    for (String comment : List.of("tile 7", "inner", "hash")) {
                        Port.POSTGRES.awaitRunning(comment, 1);
                    }
                }
                assertThat(client.untilReady()).anyMatch(reply -> reply.endsWith("{3}"));
            }
        }
    }

    @Test
    void letsAServiceAccountActAsListedUsers() throws SQLException {
        Port.ENDPOINT.apply("{kind: User, name: bi-tool, actAs: {users: [northerner]}}");
        Port.Account tool = Port.account("bi-tool");
        try (Connection connection = tool.connect("options=-c%20rekindle.user=northerner")) {
            assertThat(Port.text(connection, REGIONS)).isEqualTo("north");
        }
        try (Connection connection = tool.connect()) {
            for (String way : List.of(
                    "set rekindle.user = northerner", "select set_config('rekindle.user', 'northerner', false)")) {
                Port.assertRefused(connection, REGIONS, "3D000");
                Sql.execute(connection, way);
                assertThat(Port.awaitHit(connection, REGIONS)).isEqualTo("north");
                Sql.execute(connection, "discard all");
            }
            Sql.execute(connection, "begin; set local rekindle.user to 'northerner'");
            assertThat(Port.text(connection, REGIONS)).isEqualTo("north");
            Sql.execute(connection, "commit");
            Port.assertRefused(connection, REGIONS, "3D000");
            Port.assertRefused(connection, "set rekindle.user = admin", "42501");
        }
    }

    @Test
    void refusesASetConfigThatWouldBeLost() throws SQLException {
        try (Connection connection = Port.ADMIN.connect()) {
            Port.assertRefused(connection, "select set_config('role', 'cle' || 'rk', false)", "0A000");
        }
    }
}
