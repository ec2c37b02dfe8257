package dev.rekindle.access;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WithdrawalsTest {
    private final Rig rig = new Rig(Rig.OPEN + "{kind: User, name: reader, groups: sales}");
    private final Withdrawals withdrawals = new Withdrawals();
    private final long read = rig.catalog().revision();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | {kind: User, name: another}
            true  | {kind: User, name: reader, groups: sales, description: edited}
            true  | {kind: Grant, name: more, on: Source/other, to: {users: reader}, access: read-only}
            true  | {kind: Query, name: new, source: shop, sql: select 1}
            true  | {kind: Source, name: shop, url: "postgresql://app@localhost/shop", poolSize: 3}
            false | {kind: Source, name: shop, url: "postgresql://app@localhost/shop", properties: {warm: false}}
            false | {kind: User, name: reader}
            false | {kind: User, name: visitor, disabled: true}
            false | {kind: Group, name: sales, groups: denied}
            false | {kind: Grant, name: no, on: Source/shop, to: {users: reader}, access: deny}
            false | {kind: Rule, name: new, source: shop, table: t, to: {users: reader}, hide: c}
            false | {kind: Mapping, name: new, source: shop, to: {users: reader}, role: r}
            """)
    void onlyAChangeThatCannotTakeAReadAwaySparesEarlierOnes(boolean spared, String definition) {
        withdrawals.accept(rig.catalog());
        rig.apply(definition);
        withdrawals.accept(rig.catalog());
        assertThat(withdrawals.spare(read)).isEqualTo(spared);
        assertThat(withdrawals.spare(rig.catalog().revision())).isTrue();
    }

    @Test
    void aDeletionSparesNone() {
        withdrawals.accept(rig.catalog());
        rig.delete("Grant", "open");
        withdrawals.accept(rig.catalog());
        assertThat(withdrawals.spare(read)).isFalse();
    }
}
