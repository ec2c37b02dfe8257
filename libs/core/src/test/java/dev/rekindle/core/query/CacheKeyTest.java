package dev.rekindle.core.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CacheKeyTest {
    @Test
    void fieldsCannotRunIntoEachOther() {
        assertThat(List.of(
                        key(List.of("ab", "c"), Map.of()),
                        key(List.of("a", "bc"), Map.of()),
                        key(List.of(), Map.of("ab", "c")),
                        key(List.of(), Map.of("a", "bc")),
                        key(List.of(""), Map.of()),
                        key(Arrays.asList((String) null), Map.of()),
                        key(List.of(), Map.of())))
                .doesNotHaveDuplicates();
    }

    @Test
    void theCaseOfASettingsNameDoesNotMatterButThatOfItsValueDoes() {
        assertThat(key(List.of(), Map.of("ROLE", "a")))
                .isEqualTo(key(List.of(), Map.of("role", "a")))
                .isNotEqualTo(key(List.of(), Map.of("role", "A")));
    }

    private static CacheKey key(List<String> params, Map<String, String> settings) {
        return CacheKey.of(new Query("shop", "select 1", params, settings), "select 1");
    }
}
