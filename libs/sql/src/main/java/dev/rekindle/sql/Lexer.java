package dev.rekindle.sql;

import com.google.common.base.Ascii;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Splits SQL where PostgreSQL does with {@code standard_conforming_strings} on, dropping comments and layout. Two texts
 * with the same tokens mean the same: cache keys rest on that. It takes linear time and never recurses.
 */
public final class Lexer {
    private static final int MAX_TOKENS = 250_000;
    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
    private static final String LETS_AN_OPERATOR_END_IN_A_SIGN = "~!@#%^&|`?";

    private final String sql;
    private final Consumer<String> onComment;
    private int at;
    private int signsEnd;

    /** The operator character, if any, that this kind of text uses for something else. */
    private final char special;

    private Lexer(String sql, char special, Consumer<String> onComment) {
        this.sql = sql;
        this.special = special;
        this.onComment = onComment;
    }

    public static List<Token> tokens(String sql) {
        return scan(sql, comment -> {});
    }

    /** Outside PostgreSQL, {@code ?} is a parameter. */
    public static List<Token> tokens(String sql, Dialect dialect) {
        return switch (dialect) {
            case POSTGRESQL -> tokens(sql);
            case MYSQL -> MySqlLexer.tokens(sql);
            case DUCKDB, UNKNOWN -> new Lexer(sql, '?', comment -> {}).all();
        };
    }

    /** For a definition, whose source's dialect is not known: a name may be in backticks too. */
    public static List<Token> tokensOfDefinition(String sql) {
        return new Lexer(sql, '`', comment -> {}).all();
    }

    static List<Token> scan(String sql, Consumer<String> onComment) {
        return new Lexer(sql, ' ', onComment).all();
    }

    static void add(List<Token> tokens, Kind kind, String sql, int start, int end) {
        if (tokens.size() == MAX_TOKENS) {
            throw new RekindleException(
                    ErrorCode.REQUEST_TOO_LARGE,
                    "The SQL has more than %d tokens. Pass long lists as array parameters.".formatted(MAX_TOKENS));
        }
        String text = sql.substring(start, end);
        tokens.add(new Token(kind, kind == Kind.WORD ? Ascii.toLowerCase(text) : text, end));
    }

    private List<Token> all() {
        List<Token> tokens = new ArrayList<>();
        while (skipLayout()) {
            int start = at;
            Kind kind = scan();
            add(tokens, kind, sql, start, at);
        }
        return tokens;
    }

    private boolean skipLayout() {
        while (at < sql.length()) {
            int start = at;
            if (isSpace(peek(0))) {
                at++;
            } else if (sql.startsWith("--", at)) {
                at = endOfLine(at);
                onComment.accept(sql.substring(start, at));
            } else if (sql.startsWith("/*", at)) {
                skipBlockComment();
                onComment.accept(sql.substring(start, at));
            } else {
                return true;
            }
        }
        return false;
    }

    private void skipBlockComment() {
        int depth = 0;
        do {
            if (at >= sql.length()) {
                throw unterminated("/* comment");
            }
            int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private Kind scan() {
        char first = Ascii.toLowerCase(peek(0));
        if (first == special && first == '?') {
            at++;
            return Kind.PARAMETER;
        }
        if (first == special && sql.indexOf('`', at + 1) > 0) {
            scanQuoted('`', false);
            return Kind.QUOTED_NAME;
        }
        int prefix = first == 'u' && peek(1) == '&' ? 2 : "ebxn".indexOf(first) >= 0 ? 1 : 0;
        if (peek(prefix) == '\'') {
            at += prefix;
            scanString(first == 'e');
            return Kind.STRING;
        }
        if (prefix != 1 && peek(prefix) == '"') {
            at += prefix;
            scanQuoted('"', false);
            return Kind.QUOTED_NAME;
        }
        if (isLetter(first)) {
            skipNameCharacters();
            return Kind.WORD;
        }
        if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            scanNumber();
            return Kind.NUMBER;
        }
        if (first == '$') {
            return scanDollar();
        }
        if (OPERATOR_CHARACTERS.indexOf(first) >= 0) {
            scanOperator();
            return Kind.OPERATOR;
        }
        at += sql.startsWith("::", at) || sql.startsWith(":=", at) || sql.startsWith("..", at) ? 2 : 1;
        return Kind.PUNCTUATION;
    }

    /** Two constants with a line break between them are one. */
    private void scanString(boolean backslashEscapes) {
        while (true) {
            scanQuoted('\'', backslashEscapes);
            int next = at;
            boolean lineBreak = false;
            while (next < sql.length() && (isSpace(sql.charAt(next)) || sql.startsWith("--", next))) {
                lineBreak |= sql.charAt(next) == '\n' || sql.charAt(next) == '\r';
                next = isSpace(sql.charAt(next)) ? next + 1 : endOfLine(next);
            }
            if (!lineBreak || !sql.startsWith("'", next)) {
                return;
            }
            at = next;
        }
    }

    private void scanQuoted(char quote, boolean backslashEscapes) {
        for (at++; at < sql.length(); at++) {
            if ((peek(0) == '\\' && backslashEscapes) || (peek(0) == quote && peek(1) == quote)) {
                at++;
            } else if (peek(0) == quote) {
                at++;
                return;
            }
        }
        throw unterminated(quote == '\'' ? "quoted string" : "quoted identifier");
    }

    /** Letters that touch a number stay with it, since versions differ on what they mean. */
    private void scanNumber() {
        skipDigits();
        if (peek(0) == '.' && peek(1) != '.') {
            at++;
            skipDigits();
        }
        if (Ascii.toLowerCase(peek(0)) == 'e' && (peek(1) == '+' || peek(1) == '-')) {
            at += 2;
        }
        skipNameCharacters();
    }

    private Kind scanDollar() {
        int start = at++;
        if (isDigit(peek(0))) {
            while (isDigit(peek(0)) || isLetter(peek(0))) {
                at++;
            }
            return Kind.PARAMETER;
        }
        while (isLetter(peek(0)) || isDigit(peek(0))) {
            at++;
        }
        if (peek(0) != '$') {
            at = start + 1;
            return Kind.PUNCTUATION;
        }
        String tag = sql.substring(start, ++at);
        int close = sql.indexOf(tag, at);
        if (close < 0) {
            throw unterminated("dollar-quoted string");
        }
        at = close + tag.length();
        return Kind.STRING;
    }

    /** In {@code a<-1} the sign is a token of its own, as is each one in a run of them. */
    private void scanOperator() {
        int start = at++;
        if (start < signsEnd) {
            return;
        }
        boolean mayEndInSign = LETS_AN_OPERATOR_END_IN_A_SIGN.indexOf(sql.charAt(start)) >= 0;
        while (OPERATOR_CHARACTERS.indexOf(peek(0)) >= 0
                && peek(0) != special
                && !sql.startsWith("--", at)
                && !sql.startsWith("/*", at)) {
            mayEndInSign |= LETS_AN_OPERATOR_END_IN_A_SIGN.indexOf(peek(0)) >= 0;
            at++;
        }
        signsEnd = at;
        while (!mayEndInSign && at - start > 1 && (peek(-1) == '+' || peek(-1) == '-')) {
            at--;
        }
    }

    private void skipDigits() {
        while (isDigit(peek(0)) || (peek(0) == '_' && isDigit(peek(1)))) {
            at++;
        }
    }

    private void skipNameCharacters() {
        while (isLetter(peek(0)) || isDigit(peek(0)) || peek(0) == '$') {
            at++;
        }
    }

    private int endOfLine(int from) {
        int end = from;
        while (end < sql.length() && sql.charAt(end) != '\n' && sql.charAt(end) != '\r') {
            end++;
        }
        return end;
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : 0;
    }

    private static boolean isSpace(char c) {
        return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
    }

    private static boolean isLetter(char c) {
        return Ascii.isLowerCase(c) || Ascii.isUpperCase(c) || c == '_' || c >= 0x80;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static RekindleException unterminated(String what) {
        return new RekindleException(ErrorCode.QUERY_REJECTED, "The SQL has an unterminated " + what + ".");
    }
}
