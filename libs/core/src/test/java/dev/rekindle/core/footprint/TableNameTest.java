package dev.rekindle.core.footprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TableNameTest {
    @Test
    void aNameMayBeInBackticks() {
        assertThat(TableName.calledAnyOf(List.of("`shop`.`sales`")))
                .accepts(new TableName("shop", "Sales"))
                .rejects(new TableName("other", "Sales"));
    }

    @Test
    void aTableThatHasNoSchemaIsMeantUnderAny() {
        assertThat(TableName.calledAnyOf(List.of("main.sales")))
                .accepts(new TableName("", "sales"))
                .rejects(new TableName("", "stores"), new TableName("other", "sales"));
    }
}
