package dev.rekindle.sql.load;

import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Parsed;
import dev.rekindle.sql.tree.Select;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query that is one SELECT, with its tokens. */
record Block(List<Token> tokens, Parsed<Select> parsed, Select.Block block) {
    /** Empty if it is another kind of query, or cannot be followed. */
    static Optional<Block> of(String sql) {
        List<Token> tokens =
                Lexer.tokensOfDefinition(Statement.ofDefinition(sql).text());
        try {
            Parsed<Select> parsed = Parsed.select(tokens);
            return parsed.tree().body() instanceof Select.Block block
                    ? Optional.of(new Block(tokens, parsed, block))
                    : Optional.empty();
        } catch (NotFollowedException obstacle) {
            return Optional.empty();
        }
    }

    static Stream<Expression> conjuncts(@Nullable Expression condition) {
        return condition instanceof Expression.And and
                ? and.operands().stream().flatMap(Block::conjuncts)
                : Stream.ofNullable(condition);
    }

    /** None for an expression that is only implied. */
    List<Token> tokensOf(Expression expression) {
        Parsed.Span span = parsed.spanOf(expression);
        return span == null ? List.of() : tokens.subList(span.start(), span.end());
    }
}
