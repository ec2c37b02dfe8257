package dev.rekindle.sql.footprint;

import static java.util.stream.Collectors.joining;

import dev.rekindle.sql.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of tokens, to be written out again.
 *
 * @param definition the view or policy that it is in, or null if it is in the statement, whose literals differ from one
 *     query of a shape to the next
 */
record Fragment(@Nullable List<Token> definition, int start, int end) {
    String sql(List<Token> statement) {
        return (definition == null ? statement : definition)
                .subList(start, end).stream().map(Token::text).collect(joining(" "));
    }

    Fragment between(int from, int to) {
        return new Fragment(definition, from, to);
    }
}
