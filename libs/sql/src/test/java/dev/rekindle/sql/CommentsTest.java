package dev.rekindle.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommentsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"-- */ or true", "-- /*", "--*/*/ or true /*/*", "-- a*", "--/", "/* a /* b */ c */", "/**/"})
    void aCarriedCommentStaysOne(String comment) {
        String carried = Comments.carried("select 1 " + comment, "select 2");

        assertThat(Statement.parse(carried).normalForm()).isEqualTo("select 2 ");
        assertThat(Comments.of(carried)).hasSize(1);
    }
}
