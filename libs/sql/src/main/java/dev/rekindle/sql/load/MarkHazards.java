package dev.rekindle.sql.load;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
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

    private static final Set<String> PRESENT = Words.of("""
            now current_timestamp localtimestamp clock_timestamp statement_timestamp transaction_timestamp sysdate
            get_current_timestamp""");
    private static final Set<String> CLOCKS = Sets.union(
            PRESENT,
            Words.of("current_date current_time localtime timeofday curdate curtime utc_timestamp utc_date today"));
    private static final Set<String> UNSTEADY =
            Sets.union(CLOCKS, Words.of("random rand uuid gen_random_uuid uuid_generate_v4 uuidv4 uuidv7 over"));

    private static final Set<String> CLAUSES = Words.of("select where on having");
    /** What starts one side of a comparison. */
    private static final Set<String> SIDES = Sets.union(CLAUSES, Words.of("< <= = <> != > >= between and or not"));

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

    /** Whether a condition may stop short of the present, as {@code at < current_date} does, where the mark cannot see it. */
    public static boolean endsByClock(String sql) {
        List<Token> tokens = Lexer.tokensOfDefinition(sql);
        return IntStream.range(1, tokens.size())
                .filter(i -> isCall(tokens, i, CLOCKS) && !isPresent(tokens, i))
                .map(i -> tokens.get(i - 1).is("select")
                                && i > 1
                                && tokens.get(i - 2).is("(")
                        ? i - 2
                        : i)
                .anyMatch(i -> !nearestBefore(tokens, i, CLAUSES).equals("select")
                        && !TimeBounds.AT_LEAST.contains(nearestBefore(tokens, i, SIDES)));
    }

    /** Whether a row that is read again may have other values, though it has not changed. */
    public static boolean hasUnsteadyOutput(String sql, IntPredicate isTime) {
        return Block.of(sql).stream()
                .flatMap(query -> query.block().outputs().stream().map(output -> query.tokensOf(output.expression())))
                .anyMatch(tokens -> IntStream.range(0, tokens.size())
                        .anyMatch(i -> TimeBounds.isMark(tokens.get(i), isTime) || isCall(tokens, i, UNSTEADY)));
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
    private static boolean isCall(List<Token> tokens, int at, Set<String> functions) {
        String word = tokens.get(at).text();
        return functions.contains(word)
                && (word.startsWith("current_")
                        || word.startsWith("localtime")
                        || word.equals("over")
                        || (at + 1 < tokens.size() && tokens.get(at + 1).is("(")));
    }

    /** Whether the clock's reading is compared as it is, and so is no earlier than the mark. */
    private static boolean isPresent(List<Token> tokens, int at) {
        int after = at + 1 < tokens.size() && tokens.get(at + 1).is("(") ? at + 3 : at + 1;
        return PRESENT.contains(tokens.get(at).text())
                && SIDES.contains(tokens.get(at - 1).text())
                && (after >= tokens.size()
                        || Words.of("and or ) ; order group where join left < <= > >=")
                                .contains(tokens.get(after).text()));
    }

    /** Leaves out what is in brackets that have closed. */
    private static String nearestBefore(List<Token> tokens, int at, Set<String> words) {
        int depth = 0;
        for (Token token : Lists.reverse(tokens.subList(0, at))) {
            if (depth == 0 && words.contains(token.text())) {
                return token.text();
            }
            depth = Math.max(0, depth + (token.is(")") ? 1 : token.is("(") ? -1 : 0));
        }
        return "";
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
