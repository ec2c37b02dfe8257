package dev.rekindle.sql.load;

import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Ways of writing a load's SQL that would lose or repeat rows from one load to the next. */
public final class MarkHazards {
    /** Each gives one of its arguments as it is. */
    private static final Set<String> CHOOSERS = Words.of("coalesce ifnull greatest max");

    private static final Set<String> UNSTEADY = Words.of("""
            now current_date current_time current_timestamp localtime localtimestamp clock_timestamp statement_timestamp
            transaction_timestamp timeofday sysdate curdate curtime utc_timestamp utc_date today get_current_timestamp
            random rand uuid gen_random_uuid uuid_generate_v4 uuidv4 uuidv7 over""");

    private MarkHazards() {}

    /** Whether the mark is compared with something that may lie well before the row's own time, such as its month. */
    public static boolean comparesExpression(String sql, IntPredicate isMark) {
        List<Token> tokens = Lexer.tokensOfDefinition(sql);
        return IntStream.range(2, tokens.size())
                .filter(i -> TimeBounds.isMark(tokens.get(i), isMark))
                .anyMatch(i -> TimeBounds.AT_LEAST.contains(tokens.get(i - 1).text())
                        ? !endsInColumn(tokens, i - 2)
                        : i + 3 < tokens.size()
                                && (tokens.get(i + 1).is("<")
                                        || tokens.get(i + 1).is("<="))
                                && tokens.get(i + 3).is("(")
                                && !CHOOSERS.contains(tokens.get(i + 2).text()));
    }

    /** Whether a row that is read again may have other values, though it has not changed. */
    public static boolean hasUnsteadyOutput(String sql, IntPredicate isTime) {
        return Block.of(sql).stream()
                .flatMap(query -> query.block().outputs().stream().map(output -> query.tokensOf(output.expression())))
                .anyMatch(tokens -> IntStream.range(0, tokens.size())
                        .anyMatch(i -> TimeBounds.isMark(tokens.get(i), isTime) || isUnsteady(tokens, i)));
    }

    /** A column that the mark cuts through groups by, so that only part of a group would be added up. */
    public static Optional<String> cutsGroupsBy(String sql, IntPredicate isMark) {
        return Block.of(sql).filter(query -> !query.block().groupBy().isEmpty()).stream()
                .flatMap(query -> TimeBounds.boundedColumns(query, isMark)
                        .map(Expression.Name::name)
                        .filter(column -> query.block().groupBy().stream()
                                .noneMatch(group -> grouped(query, group) instanceof Expression.Name name
                                        && name.name().equals(column))))
                .findFirst();
    }

    private static Expression grouped(Block query, Expression group) {
        List<String> written = query.tokensOf(group).stream().map(Token::text).toList();
        return IntStream.range(0, query.block().outputs().size())
                .filter(i -> written.equals(List.of(String.valueOf(i + 1))))
                .mapToObj(i -> query.block().outputs().get(i).expression())
                .findFirst()
                .orElse(group);
    }

    /** A column may be called {@code today}, but SQL's own names for the clock take no brackets. */
    private static boolean isUnsteady(List<Token> tokens, int at) {
        String word = tokens.get(at).text();
        return UNSTEADY.contains(word)
                && (word.startsWith("current_")
                        || word.startsWith("localtime")
                        || word.equals("over")
                        || (at + 1 < tokens.size() && tokens.get(at + 1).is("(")));
    }

    private static boolean endsInColumn(List<Token> tokens, int last) {
        if (!tokens.get(last).is(")")) {
            return tokens.get(last).name() != null;
        }
        int before = last;
        for (int depth = 0; before > 0 && (before == last || depth > 0); before--) {
            depth += tokens.get(before).is(")") ? 1 : tokens.get(before).is("(") ? -1 : 0;
        }
        return CHOOSERS.contains(tokens.get(before).text());
    }
}
