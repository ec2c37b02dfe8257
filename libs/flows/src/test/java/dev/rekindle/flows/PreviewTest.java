package dev.rekindle.flows;

import static dev.rekindle.flows.Yard.POSTGRES;
import static dev.rekindle.flows.Yard.YARD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.testkit.MariaDb;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PreviewTest {
    private static final String CODES =
            "insert into codes values (1, 'a'), (1, 'A'), (1, 'a '), (2, 'b'), (2, 'b'), (3, null)";

    @Test
    void keysAreDuplicatesOnlyIfALoadWouldFindThemSo() {
        POSTGRES.execute("""
                create collation loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
                create table codes (id int, code text collate loose);""" + CODES);
        assertDuplicates("shop");
        try (MariaDb maria = MariaDb.start()) {
            maria.execute("create table codes (id int, code varchar(9));" + CODES);
            YARD.addSource("codes", maria.url(), NeverStore.NOTHING);
            assertDuplicates("codes");
        }
    }

    private static void assertDuplicates(String source) {
        YARD.flow("previewed", source, "lake", "select * from codes;", "key: [id, code]");
        Preview preview = Preview.of(YARD, FlowJob.find(YARD.catalog(), "previewed", null), 20, new Cancellation());
        assertThat(preview.total()).isEqualTo(6);
        assertThat(preview.duplicates())
                .containsExactly(
                        new Preview.Duplicate(List.of("2", "b"), 2),
                        new Preview.Duplicate(Arrays.asList("3", null), 1));
    }
}
