package dev.rekindle.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
    private static final Map<String, List<String>> VALUES =
            Map.of("one", List.of("a"), "Two", List.of("a", "b"), "odd", List.of("o'\"\\"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            x=:one                          | x = 'a'
            x = :one::int -- :Two           | x = 'a' :: int
            x IN (:Two)                     | x in ( 'a', 'b' )
            x not in (1,:Two, :one)         | x not in ( 1 , 'a', 'b' , 'a' )
            x = any(:Two)                   | x = any ( '{"a","b"}' )
            x = any(:one::text[])           | x = any ( '{"a"}' :: text [ ] )
            x = :odd                        | x = 'o''"\\'
            x = any(:odd)                   | x = any ( '{"o''\\"\\\\"}' )
            x[1:one] = ':one' and ":one"    | x [ 1 : one ] = ':one' and ":one"
            x = :Two                        |
            x in (f(:Two))                  |
            x in (select 1, :Two, 2)        |
            x in (:two)                     |
            x not in (:absent)              |
            """)
    void bindsConstants(String sql, @Nullable String expected) {
        assertThat(Template.of(sql).withConstants(name -> VALUES.getOrDefault(name, List.of())))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x in (:list) and y in (:one)  | x = any ($1) and y in ($2)
            x not in (:list)              | x <> all ($1)
            :one is null or x = any(:list) and y = :one | $2 is null or x = any($1) and y = $2
            """)
    void numbersParameters(String sql, String expected) {
        assertThat(Template.of(sql).withParameters(List.of("list", "one"), "list"::equals))
                .isEqualTo(expected);
    }

    @Test
    void anyValueStaysOneConstant() {
        Random random = new Random(4);
        List<String> pieces = List.of("'", "\\", "\n", "--", "/*", "$$", "\"", ":v", ")", " ", "e", "U&");
        Template template = Template.of("e = :v\n and 'x'\n = :v");
        for (int round = 0; round < 2_000; round++) {
            String value = random.ints(1 + random.nextInt(6), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            String constant = "'" + value.replace("'", "''") + "'";
            assertThat(Lexer.tokens(
                            template.withConstants(name -> List.of(value)).orElseThrow()))
                    .map(Token::text)
                    .containsExactly("e", "=", constant, "and", "'x'", "=", constant);
        }
    }
}
