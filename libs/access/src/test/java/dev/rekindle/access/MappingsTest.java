package dev.rekindle.access;

import static dev.rekindle.access.Rig.assertRefused;
import static dev.rekindle.core.ErrorCode.ACCESS_DENIED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappingsTest {
    private final Rig rig = new Rig(Rig.OPEN + """
            {kind: User, name: tenant, groups: tenants, attributes: {tenant: acme, stores: [2, 1]}}
            {kind: User, name: vague, groups: tenants, attributes: {tenant: [a, b], stores: 1}}
            {kind: User, name: torn, groups: [tenants, analysts], attributes: {tenant: acme, stores: 1}}
            {kind: User, name: chooser, groups: choosers}
            {kind: User, name: unmapped}
            {kind: User, name: off, groups: tenants, disabled: true}
            {kind: User, name: boss, groups: tenants, administrator: true}
            {kind: User, name: portal, actAs: {groups: tenants, users: [admin, absent]}}
            {kind: Mapping, name: a, source: shop, to: {groups: tenants}, role: "t_:tenant",
             settings: {App.Stores: "{:stores}", app.who: "u:::user", TimeZone: "+05:30"}}
            {kind: Mapping, name: b, source: shop, to: {groups: analysts}, role: analyst}
            {kind: Mapping, name: c, source: shop, to: {groups: choosers}, maySet: {roles: [one, two], settings: app.x}}
            {kind: Mapping, name: d, source: shop, to: {groups: everyone}, maySet: {settings: [app.who]}}
            """);

    @Test
    void aMappingGivesTheRoleAndSettingsAndCannotBeOverridden() {
        assertThat(settings("tenant", Map.of("role", "t_acme", "datestyle", "German")))
                .isEqualTo(Map.of(
                        "role", "t_acme",
                        "app.stores", "{\"1\",\"2\"}",
                        "app.who", "u:tenant",
                        "timezone", "+05:30",
                        "datestyle", "German"));
        for (String name : List.of("role", "app.who", "TimeZone")) {
            assertRefused(ACCESS_DENIED, "fixes it", () -> settings("tenant", Map.of(name, "x")));
        }
    }

    @Test
    void doubtAboutTheRoleRefuses() {
        assertRefused(ACCESS_DENIED, "exactly one value", () -> settings("vague", Map.of()));
        assertRefused(ACCESS_DENIED, "disagree about role", () -> settings("torn", Map.of()));
        assertRefused(ACCESS_DENIED, "No mapping", () -> settings("unmapped", Map.of()));
        assertRefused(ACCESS_DENIED, "Set role to one of: one, two", () -> settings("chooser", Map.of()));
        assertThat(rig.as("chooser").checkSettings("shop", Map.of("app.x", "1")))
                .hasSize(1);
        assertThat(settings("chooser", Map.of("role", "two", "app.x", "1"))).hasSize(2);
        assertThat(settings("boss", Map.of())).isEmpty();
    }

    @Test
    void anAttributeCannotNameTheLoginsRoleOrSeveralSchemas() {
        rig.apply("{kind: Mapping, name: e, source: shop, to: {groups: e}, role: ':r', settings: {search_path: ':s'}}");
        Caller none = rig.visitor(List.of("e"), Map.of("r", List.of("none"), "s", List.of("a")));
        assertRefused(ACCESS_DENIED, "No mapping", () -> Rig.request(none, Map.of()));
        Caller wide = rig.visitor(List.of("e"), Map.of("r", List.of("r"), "s", List.of("a, b")));
        assertRefused(ACCESS_DENIED, "one schema", () -> Rig.request(wide, Map.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "role",
                "search_path",
                "row_security",
                "work_mem",
                "app.y",
                "transform_null_equals",
                "array_nulls"
            })
    void otherSettingsAreRefused(String name) {
        assertRefused(ACCESS_DENIED, name, () -> rig.as("chooser").checkSettings("shop", Map.of(name, "none")));
    }

    @Test
    void aServiceAccountTakesTheRightsOfWhomItActsAs() {
        Permit permit = rig.as("portal")
                .allow(new Query("shop", "select 1", List.of(), Map.of("Rekindle.User", "tenant")), Freshness.BOUNDED);
        assertThat(List.of(
                        Rig.request(rig.as("tenant"), Map.of()),
                        Rig.request(rig.admin(), Map.of(Caller.ACT_AS, "tenant"))))
                .usingRecursiveFieldByFieldElementComparatorOnFields("query", "restrictions", "caller")
                .containsOnly(permit.request());
        assertThat(permit.caller().principal().name()).isEqualTo("tenant");
        assertThat(permit.caller().authenticated().name()).isEqualTo("portal");
        assertThat(rig.as("portal").mayConnect("other")).isTrue();
        assertThat(rig.as("portal").mayQuery("other")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"chooser", "boss", "admin", "off", "absent", ""})
    void itActsAsNobodyElse(String user) {
        assertRefused(ACCESS_DENIED, "may act as", () -> settings("portal", Map.of(Caller.ACT_AS, user)));
        assertRefused(ACCESS_DENIED, "may act as", () -> settings("tenant", Map.of(Caller.ACT_AS, user)));
    }

    private Map<String, String> settings(String user, Map<String, String> given) {
        return Rig.request(rig.as(user), given).query().settings();
    }
}
