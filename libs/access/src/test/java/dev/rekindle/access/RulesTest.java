package dev.rekindle.access;

import static dev.rekindle.access.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
    private static final TableName SALES = new TableName("public", "sales");

    private final Rig rig = new Rig(Rig.OPEN + """
            {kind: Rule, name: a, source: shop, table: Sales, to: {groups: sales}, filter: "region in (:region)"}
            {kind: Rule, name: b, source: shop, table: public.sales, to: {groups: clerks}, filter: "clerk = :user"}
            {kind: Rule, name: c, source: shop, table: sales, to: {groups: chiefs}, filter: "TRUE"}
            {kind: Rule, name: d, source: shop, table: sales, to: {groups: temps}, except: {groups: chiefs},
             filter: "store = :store", restrictive: true}
            {kind: Rule, name: e, source: shop, table: sales, to: {groups: masked}, masks: {Card: "right(card, :n)", cost: "0"}}
            {kind: Rule, name: f, source: shop, table: sales, to: {groups: blind}, masks: {card: "'x'"}, hide: [cost, '"Odd"']}
            {kind: Rule, name: g, source: shop, table: sales, to: {groups: graded}, when: {grade: [low]}, filter: cheap, hide: cost}
            """);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            nobody             |                      | false
            sales              | region=south,north   | region in ( 'north', 'south' )
            sales              | region=o'hare        | region in ( 'o''hare' )
            sales              |                      | false
            sales              | region=              | false
            sales              | region=north,        | false
            sales clerks       |                      | clerk = 'visitor'
            clerks sales       | region=north         | (clerk = 'visitor') or (region in ( 'north' ))
            sales chiefs temps | region=north         |
            temps              | store=1              | false
            clerks temps       | store=1              | (clerk = 'visitor') and (store = '1')
            clerks temps       | store=1,2            | false
            clerks temps       |                      | false
            graded             | grade=low            | cheap
            graded             | grade=high           | false
            graded             |                      | false
            """)
    void filtersCombineAsPoliciesDo(String groups, @Nullable String attribute, @Nullable String filter) {
        assertThat(rule(groups, attribute).filter()).isEqualTo(filter);
    }

    @Test
    void masksAndHidingAddUpOnTheSafeSide() {
        assertThat(rule("masked", "n=4").masks()).isEqualTo(Map.of("card", "right ( card , '4' )", "cost", "0"));
        assertThat(rule("masked", null).masks()).containsEntry("card", "null");
        assertThat(rule("masked blind chiefs", "n=4"))
                .isEqualTo(new TableRule(null, Map.of("card", "null"), Set.of("cost", "Odd")));
        assertThat(rule("graded", "grade=high").hidden()).isEmpty();
        assertThat(rule("graded", null).hidden()).containsExactly("cost");
    }

    @Test
    void equalEntitlementsShareOneObjectUntilARuleChanges() {
        Restrictions first = restrictions(caller("sales", "region=north,south"));
        assertThat(restrictions(caller("others sales", "region=south,north,south")))
                .isSameAs(first);
        rig.apply("{kind: Grant, name: more, on: Source/other, to: {users: a}, access: read-only}");
        assertThat(restrictions(caller("sales", "region=north,south"))).isSameAs(first);
        rig.apply("{kind: Rule, name: h, source: shop, table: sales, to: {groups: everyone}, hide: card}");
        assertThat(restrictions(caller("sales", "region=north,south"))).isNotEqualTo(first);
        assertThat(restrictions(caller("chiefs", null)).isScreened()).isTrue();
        assertThat(restrictions(rig.admin()).isScreened()).isFalse();
    }

    @Test
    void aTableThatAFilterOpensIsToldFromOneWithNoRule() {
        assertThat(restrictions(caller("chiefs", null)).tables()).isEqualTo(Map.of(SALES, TableRule.OPEN));
    }

    @Test
    void aChosenZoneIsLeftToScreeningUnlessAMappingVouchesForIt() {
        Caller clerk = caller("clerks", null);
        Map<String, String> zone = Map.of("timezone", "Asia/Tokyo");
        Map<String, String> defaults = Map.of("datestyle", "ISO", "extra_float_digits", "3", "application_name", "x");
        assertThat(clerk.checkSettings("shop", zone)).isEqualTo(zone);
        Restrictions zoned = Rig.request(clerk, zone).restrictions();
        assertThat(zoned.timeSetting()).isEqualTo("timezone");
        assertThat(Rig.request(clerk, defaults).restrictions())
                .isEqualTo(restrictions(clerk))
                .isNotEqualTo(zoned);

        Map<String, String> rounding = Map.of("extra_float_digits", "-9");
        assertRefused(ErrorCode.ACCESS_DENIED, "could change", () -> Rig.request(clerk, rounding));
        assertThat(caller("chiefs", null).checkSettings("shop", rounding)).isEqualTo(rounding);

        rig.apply("{kind: Mapping, name: z, source: shop, to: {groups: clerks}, maySet: {settings: TimeZone}}");
        assertThat(Rig.request(caller("clerks", null), zone).restrictions().timeSetting())
                .isNull();
    }

    private TableRule rule(String groups, @Nullable String attribute) {
        return restrictions(caller(groups, attribute)).tables().getOrDefault(SALES, TableRule.OPEN);
    }

    private Caller caller(String groups, @Nullable String attribute) {
        Map<String, List<String>> attributes = attribute == null
                ? Map.of()
                : Maps.transformValues(
                        Splitter.on(' ').withKeyValueSeparator('=').split(attribute), Splitter.on(',')::splitToList);
        return rig.visitor(Splitter.on(' ').splitToList(groups), attributes);
    }

    private static Restrictions restrictions(Caller caller) {
        return Rig.request(caller, Map.of()).restrictions();
    }
}
