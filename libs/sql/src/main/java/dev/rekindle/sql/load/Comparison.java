package dev.rekindle.sql.load;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * One of the conditions that pick the rows for a load to delete. They are no dialect's SQL, so they mean the same in every
 * kind of table and can do nothing else.
 *
 * @param value a parameter's name, or a constant's text
 */
public record Comparison(String column, String operator, String value, boolean isParameter) {
    private static final Set<String> OPERATORS = Set.of("=", "<>", "<", "<=", ">", ">=");

    /** Reads {@code column operator value} and {@code column between value and value}, joined by {@code and}. */
    public static List<Comparison> allIn(String condition) {
        Deque<Token> tokens = new ArrayDeque<>(Lexer.tokensOfDefinition(condition));
        List<Comparison> all = new ArrayList<>();
        while (true) {
            String column = next(tokens).name();
            String operator = next(tokens).text().replace("!=", "<>");
            if (column == null || !(OPERATORS.contains(operator) || operator.equals("between"))) {
                throw malformed();
            }
            if (operator.equals("between")) {
                all.add(with(column, ">=", tokens, condition));
                expectAnd(tokens);
                operator = "<=";
            }
            all.add(with(column, operator, tokens, condition));
            if (tokens.isEmpty()) {
                return all;
            }
            expectAnd(tokens);
        }
    }

    private static Comparison with(String column, String operator, Deque<Token> tokens, String condition) {
        Token first = next(tokens);
        Token value = first.is(":") || first.is("-") ? next(tokens) : first;
        if (first.is(":") && value.kind() == Token.Kind.WORD) {
            return new Comparison(column, operator, condition.substring(value.start(), value.end()), true);
        }
        if (value.kind() == Token.Kind.NUMBER && !first.is(":")) {
            return new Comparison(column, operator, (first.is("-") ? "-" : "") + value.text(), false);
        }
        if (first.is("true") || first.is("false")) {
            return new Comparison(column, operator, first.text(), false);
        }
        String inner = first.text().startsWith("'")
                ? first.text().substring(1, first.text().length() - 1)
                : "'";
        if (inner.replace("''", "").contains("'")) {
            throw malformed();
        }
        return new Comparison(column, operator, inner.replace("''", "'"), false);
    }

    private static void expectAnd(Deque<Token> tokens) {
        if (!next(tokens).is("and")) {
            throw malformed();
        }
    }

    private static Token next(Deque<Token> tokens) {
        if (tokens.isEmpty()) {
            throw malformed();
        }
        return tokens.remove();
    }

    private static RekindleException malformed() {
        return new RekindleException(
                ErrorCode.INVALID_DEFINITION,
                "It must compare the table's columns with parameters or constants, as in day >= :first and region = 'north'.");
    }
}
