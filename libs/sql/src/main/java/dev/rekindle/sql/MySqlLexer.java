package dev.rekindle.sql;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits SQL where MariaDB and MySQL do under their default {@code sql_mode}, dropping comments and layout. */
final class MySqlLexer {
    private static final List<String> LONG_OPERATORS =
            List.of("<=>", "->>", "<=", ">=", "<>", "!=", "<<", ">>", "&&", "||", "->", ":=");
    private static final Pattern NUMBER = Pattern.compile("(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
    private static final Pattern PARAMETER = Pattern.compile("\\$\\d++|\\?");

    private final String sql;
    private int at;

    private MySqlLexer(String sql) {
        this.sql = sql;
    }

    static List<Token> tokens(String sql) {
        MySqlLexer lexer = new MySqlLexer(sql);
        List<Token> tokens = new ArrayList<>();
        while (lexer.skipLayout()) {
            int start = lexer.at;
            Kind kind = lexer.scan();
            Lexer.add(tokens, kind, sql, start, lexer.at);
        }
        return tokens;
    }

    private boolean skipLayout() {
        while (at < sql.length()) {
            if (peek(0) == ' ' || (peek(0) >= '\t' && peek(0) <= '\r')) {
                at++;
            } else if (peek(0) == '#' || (sql.startsWith("--", at) && (peek(2) <= ' ' || peek(2) == 0x7f))) {
                int lineEnd = sql.indexOf('\n', at);
                at = lineEnd < 0 ? sql.length() : lineEnd;
            } else if (sql.startsWith("/*", at)) {
                skipBlockComment();
            } else {
                return true;
            }
        }
        return false;
    }

    private void skipBlockComment() {
        if (peek(2) == '!' || (peek(2) == 'M' && peek(3) == '!')) {
            throw new RekindleException(
                    ErrorCode.UNSUPPORTED,
                    "Some versions run a comment that begins /*! and others do not. Write out its SQL, or leave it out.");
        }
        int close = sql.indexOf("*/", at + 2);
        if (close < 0) {
            throw Lexer.unterminated("/* comment");
        }
        at = close + 2;
    }

    private Kind scan() {
        char first = peek(0);
        int prefix = "bBxXnN".indexOf(first) >= 0 && peek(1) == '\'' ? 1 : 0;
        if (prefix == 1 || first == '\'' || first == '"' || first == '`') {
            at += prefix;
            scanQuoted(peek(0));
            return first == '`' ? Kind.QUOTED_NAME : Kind.STRING;
        }
        // Letters that touch a number stay with it: they may make a name of it, or begin the next word.
        if (take(NUMBER)) {
            skipNameCharacters();
            return Kind.NUMBER;
        }
        int start = at;
        if (take(PARAMETER) && (first == '?' || !isNameCharacter(peek(0)))) {
            return Kind.PARAMETER;
        }
        at = start;
        if (isNameCharacter(first)) {
            skipNameCharacters();
            return Kind.WORD;
        }
        at += LONG_OPERATORS.stream()
                .filter(operator -> sql.startsWith(operator, at))
                .mapToInt(String::length)
                .findFirst()
                .orElse(1);
        return "+-*/<>=~!%^&|".indexOf(first) >= 0 ? Kind.OPERATOR : Kind.PUNCTUATION;
    }

    private void scanQuoted(char quote) {
        for (at++; at < sql.length(); at++) {
            if ((peek(0) == '\\' && quote != '`') || (peek(0) == quote && peek(1) == quote)) {
                at++;
            } else if (peek(0) == quote) {
                at++;
                return;
            }
        }
        throw Lexer.unterminated(quote == '`' ? "quoted identifier" : "quoted string");
    }

    private boolean take(Pattern pattern) {
        var match = pattern.matcher(sql).region(at, sql.length());
        boolean found = match.lookingAt();
        at = found ? match.end() : at;
        return found;
    }

    private void skipNameCharacters() {
        while (isNameCharacter(peek(0))) {
            at++;
        }
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : 0;
    }

    private static boolean isNameCharacter(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }
}
