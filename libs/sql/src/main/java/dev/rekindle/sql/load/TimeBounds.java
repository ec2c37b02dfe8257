package dev.rekindle.sql.load;

import static java.util.Objects.requireNonNullElse;

import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Select;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How a load's SQL uses its parameters to pick a period. Each takes SQL with {@code $1}, {@code $2}, … */
public final class TimeBounds {
    static final Set<String> AT_LEAST = Set.of(">", ">=", "between");

    private static final Set<String> LIMITS = Words.of("limit offset fetch");

    private TimeBounds() {}

    /** Whether each use of the parameter plainly starts a period. If not, rows after it may be left unread. */
    public static boolean onlyStarts(String sql, int parameter) {
        List<Token> tokens = Lexer.tokensOfDefinition(sql);
        return IntStream.range(1, tokens.size())
                .filter(i -> tokens.get(i).is("$" + parameter))
                .allMatch(i -> AT_LEAST.contains(tokens.get(i - 1).text()));
    }

    /** The names that stand just before a comparison with one of the parameters, at any depth. */
    public static Set<String> namesCompared(String sql, IntPredicate isMark) {
        List<Token> tokens = Lexer.tokensOfDefinition(sql);
        return IntStream.range(2, tokens.size())
                .filter(i -> isMark(tokens.get(i), isMark)
                        && AT_LEAST.contains(tokens.get(i - 1).text()))
                .mapToObj(i -> tokens.get(i - 2).name())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    /** Whether the whole query has a LIMIT, an OFFSET or a FETCH. */
    public static boolean isLimited(String sql) {
        List<Token> tokens = Lexer.tokensOfDefinition(sql);
        int depth = 0;
        for (int i = 0; i + 1 < tokens.size(); i++) {
            depth += tokens.get(i).is("(") ? 1 : tokens.get(i).is(")") ? -1 : 0;
            Token next = tokens.get(i + 1);
            boolean counts = next.kind() == Token.Kind.NUMBER
                    || next.kind() == Token.Kind.PARAMETER
                    || next.is("first")
                    || next.is("next");
            if (depth == 0 && LIMITS.contains(tokens.get(i).text()) && counts) {
                return true;
            }
        }
        return false;
    }

    /** The name of an output that is a bare column, and that WHERE holds at or after one of the parameters. */
    public static Optional<String> boundedOutput(String sql, IntPredicate isMark) {
        return Block.of(sql).stream()
                .flatMap(query -> boundedColumns(query, isMark)
                        .flatMap(column ->
                                query.block().outputs().stream().flatMap(output -> nameFor(column, output).stream())))
                .findFirst();
    }

    /** The bare columns that WHERE holds at or after one of the parameters. */
    static Stream<Expression.Name> boundedColumns(Block query, IntPredicate isMark) {
        return Block.conjuncts(query.block().where()).flatMap(condition -> {
            if (!(condition instanceof Expression.Binary binary)) {
                return Stream.empty();
            }
            boolean mirrored =
                    binary.operator().equals("<") || binary.operator().equals("<=");
            Expression bound = mirrored ? binary.left() : binary.right();
            return (mirrored || AT_LEAST.contains(binary.operator()))
                            && (mirrored ? binary.right() : binary.left()) instanceof Expression.Name column
                            && bound instanceof Expression.Parameter
                            && query.tokensOf(bound).stream().anyMatch(token -> isMark(token, isMark))
                    ? Stream.of(column)
                    : Stream.<Expression.Name>empty();
        });
    }

    private static Optional<String> nameFor(Expression.Name column, Select.Output output) {
        if (output.expression() instanceof Expression.Star star && mayBeOne(star.qualifier(), column.qualifier())) {
            return Optional.of(column.name());
        }
        return output.expression() instanceof Expression.Name name
                        && name.name().equals(column.name())
                        && mayBeOne(name.qualifier(), column.qualifier())
                ? Optional.of(requireNonNullElse(output.alias(), name.name()))
                : Optional.empty();
    }

    /** A name without its table is in only one of them. */
    private static boolean mayBeOne(List<String> table, List<String> other) {
        return table.isEmpty() || other.isEmpty() || table.equals(other);
    }

    static boolean isMark(Token token, IntPredicate isMark) {
        return token.kind() == Token.Kind.PARAMETER
                && isMark.test(Integer.parseInt(token.text().substring(1)));
    }
}
