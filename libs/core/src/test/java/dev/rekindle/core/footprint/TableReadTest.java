package dev.rekindle.core.footprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TableReadTest {
    private static final TableName SALES = new TableName("public", "sales");
    private static final TableRead STORE_ONE = new TableRead(SALES, Set.of("amount"), List.of(new RowFilter(store(1))));
    private static final Map<String, String> IN = Map.of("store", "1");
    private static final Map<String, String> OUT = Map.of("store", "2");

    @Test
    void aRowCountsIfItEntersOrLeavesTheFilter() {
        assertThat(STORE_ONE.mayBeAffectedBy(RowChange.update(IN, OUT, Set.of("store"))))
                .isTrue();
        assertThat(STORE_ONE.mayBeAffectedBy(RowChange.update(OUT, IN, Set.of("store"))))
                .isTrue();
        assertThat(STORE_ONE.mayBeAffectedBy(RowChange.update(OUT, OUT, null))).isFalse();
    }

    @Test
    void anAbsentValueIsUnknownAndNullIsNot() {
        assertThat(STORE_ONE.mayBeAffectedBy(RowChange.delete(Map.of()))).isTrue();
        assertThat(STORE_ONE.mayBeAffectedBy(RowChange.delete(Collections.singletonMap("store", null))))
                .isFalse();
    }

    @Test
    void anUpdateOfOtherColumnsCountsOnlyForAWholeTable() {
        assertThat(STORE_ONE.mayBeAffectedBy(RowChange.update(IN, IN, Set.of("note"))))
                .isFalse();
        assertThat(TableRead.whole(SALES).mayBeAffectedBy(RowChange.update(IN, IN, Set.of())))
                .isTrue();
    }

    @Test
    void aSummaryCountsIfItsValuesOverlap() {
        assertThat(STORE_ONE.mayBeAffectedBy(new ChangeSummary(store(1), null))).isTrue();
        assertThat(STORE_ONE.mayBeAffectedBy(new ChangeSummary(store(2), null))).isFalse();
        assertThat(STORE_ONE.mayBeAffectedBy(ChangeSummary.ANYTHING)).isTrue();
    }

    private static Map<String, Domain> store(long id) {
        return Map.of("store", Domain.of(ValueType.NUMBER, List.of(Value.of(id))));
    }
}
