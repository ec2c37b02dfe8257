package dev.rekindle.systemtests.rights;

import static dev.rekindle.systemtests.rights.Office.ADMIN;
import static dev.rekindle.systemtests.rights.Office.POSTGRES;
import static dev.rekindle.systemtests.rights.Office.rows;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tenants that PostgreSQL's own policies keep apart, with all their transactions on one pooled session. */
class TenantsTest {
    private static final Question INVOICES = Question.of(
                    "select tenant, sum(total) from invoices group by 1 order by 1")
            .to("pooled");
    private static final Map<String, Outcome> EXPECTED = Map.of(
            "by-role-a", rows("[[\"a\",1]]"),
            "by-role-b", rows("[[\"b\",20]]"),
            "by-setting-c", rows("[[\"c\",300]]"),
            "by-setting-d", rows("[[\"d\",4000]]"),
            "no-setting", rows("[]"));

    @BeforeAll
    static void define() {
        POSTGRES.executeAsSuperuser(
                "create role tenant_a role app; create role tenant_b role app; create role lodger role app");
        POSTGRES.execute("""
                create table invoices(tenant text, total int, touched int);
                insert into invoices values ('a', 1, 0), ('b', 20, 0), ('c', 300, 0), ('d', 4000, 0);
                alter table invoices enable row level security;
                create policy by_role on invoices to tenant_a, tenant_b using ('tenant_' || tenant = current_user);
                create policy by_setting on invoices to lodger using (tenant = current_setting('app.tenant', true));
                grant select on invoices to tenant_a, tenant_b, lodger""");
        Office.apply("""
                {kind: User, name: by-role-a, groups: [tenants, owners], attributes: {tenant: a}}
                {kind: User, name: by-role-b, groups: [tenants, owners], attributes: {tenant: b}}
                {kind: User, name: by-setting-c, groups: [tenants, lodgers], attributes: {tenant: c}}
                {kind: User, name: by-setting-d, groups: [tenants, lodgers], attributes: {tenant: d}}
                {kind: User, name: no-setting, groups: tenants}
                {kind: User, name: no-mapping, groups: tenants}
                {kind: User, name: no-attribute, groups: [tenants, lodgers]}
                {kind: User, name: portal, actAs: {groups: tenants}}
                {kind: Grant, name: tenants, on: Source/pooled, to: {groups: tenants}, access: read-only}
                {kind: Mapping, name: owners, source: pooled, to: {groups: owners}, role: "tenant_:tenant"}
                {kind: Mapping, name: lodgers, source: pooled, to: {groups: lodgers}, role: lodger, settings: {app.tenant: ":tenant"}}
                {kind: Mapping, name: bare, source: pooled, to: {users: no-setting}, role: lodger}
                """);
    }

    @Test
    void staysApartOnHitsAndMissesWhileTheTableIsWritten() {
        Endpoint portal = ADMIN.as("portal");
        Map<String, Endpoint> tenants = Maps.toMap(EXPECTED.keySet(), ADMIN::as);
        Map<String, AtomicInteger> misses = Maps.toMap(EXPECTED.keySet(), name -> new AtomicInteger());
        List<Loop> loops = new ArrayList<>();
        loops.add(Loop.start(
                Duration.ofMillis(20),
                () -> POSTGRES.execute(
                        "with gone as (delete from invoices returning *) insert into invoices table gone")));
        tenants.forEach((name, tenant) -> loops.add(Loop.start(Duration.ZERO, () -> {
            for (Answer answer : List.of(tenant.ask(INVOICES), portal.ask(INVOICES.with("rekindle.user", name)))) {
                assertThat(answer.outcome()).as(name).isEqualTo(EXPECTED.get(name));
                requireNonNull(misses.get(name)).addAndGet(answer.isHit() ? 0 : 1);
            }
        })));
        try {
            Patience.until(
                    "each has missed often", () -> misses.values().stream().allMatch(count -> count.get() >= 20));
        } finally {
            loops.forEach(Loop::close);
        }

        tenants.forEach((name, tenant) -> {
            Answer own = tenant.awaitHit(INVOICES.strict(true));
            assertThat(own.outcome()).isEqualTo(EXPECTED.get(name));
            assertThat(portal.ask(INVOICES.with("rekindle.user", name)).cacheStatus())
                    .isEqualTo(own.cacheStatus());
        });
        assertThat(ADMIN.ask(Question.of("select current_user::text, coalesce(current_setting('app.tenant', true), '')")
                                .to("pooled"))
                        .outcome())
                .isEqualTo(rows("[[\"app\",\"\"]]"));
    }

    @Test
    void aTenantCannotChooseAnotherAndNobodyFallsBackToTheLogin() {
        Outcome denied = new Outcome.Refusal("42501");
        Endpoint lodger = ADMIN.as("by-setting-c");
        assertThat(lodger.ask(INVOICES.with("app.tenant", "d")).outcome()).isEqualTo(denied);
        assertThat(lodger.ask(INVOICES.with("role", "none")).outcome()).isEqualTo(denied);
        assertThat(lodger.ask(INVOICES.with("rekindle.user", "by-role-a")).outcome())
                .isEqualTo(denied);
        assertThat(ADMIN.as("no-mapping").ask(INVOICES).outcome()).isEqualTo(denied);
        assertThat(ADMIN.as("no-attribute").ask(INVOICES).outcome()).isEqualTo(denied);
        assertThat(ADMIN.as("portal").ask(INVOICES).outcome()).isEqualTo(new Outcome.Refusal("3D000"));
        assertThat(Office.as(lodger).get("/v1/sources").asString())
                .matches("\\{\"sources\":\\[\\{\"name\":\"pooled\",\"cached\":\\w+}]}");
    }
}
