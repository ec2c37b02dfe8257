package dev.rekindle.sql.dialect;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Token.Kind;
import dev.rekindle.sql.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A model of a dialect's SQL in PostgreSQL's syntax, with names in lower case. The model is analysed and never run. It names
 * the same relations and columns in the same places, and what PostgreSQL has no equal of becomes something of which the
 * analysis concludes nothing.
 *
 * <p>Each token of the model has the text that it stands for, so the original can be written out again with edits.
 */
public final class Translation {
    /** No rule of the grammar takes it. */
    static final String OBSTACLE = "\\";

    private static final Pattern NUMBER =
            Pattern.compile("(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?|0x\\p{XDigit}++|0b[01]++");
    private static final Set<String> LEAD_TO_A_VALUE = Words.of("""
            all and any as between both by case distinct div else escape for from having ilike in interval is join leading
            like limit mod not offset on or qualify regexp rlike select some then to trailing when where xor zone""");
    private static final Set<String> LITERAL_TYPES = Words.of("date time timestamp timestamptz");
    private static final CharMatcher WIDE_SPACE =
            CharMatcher.whitespace().or(CharMatcher.anyOf("\u180e\u200b\u200c\u200d\u2060\ufeff"));

    private final String sql;
    private final List<Token> original;
    private final List<Token> tokens = new ArrayList<>();
    private final List<String> written = new ArrayList<>();
    private final StringBuilder taken = new StringBuilder();
    private int at;
    private int depth;
    private int marks;
    private boolean exact = true;

    private Translation(String sql, Dialect dialect) {
        this.sql = sql;
        this.original = Lexer.tokens(sql, dialect);
        Idioms idioms = new Idioms(this, dialect);
        while (at < original.size()) {
            if (!idioms.translate()) {
                plain(dialect);
            }
        }
        exact &= !namesDifferInCase(dialect) && !starsMaySwapColumns();
    }

    public static Translation of(String sql, Dialect dialect) {
        return new Translation(sql, dialect);
    }

    public List<Token> tokens() {
        return Collections.unmodifiableList(tokens);
    }

    /** For each token, the original's text with the space before it. Comments are left out, and each ? has its number. */
    public List<String> written() {
        return Collections.unmodifiableList(written);
    }

    /** If not, the model has the right relations, but nothing may be concluded about their rows or columns. */
    public boolean isExact() {
        return exact;
    }

    /** The model as SQL. */
    public String text() {
        return tokens.stream().map(Token::text).collect(Collectors.joining(" "));
    }

    public static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The original's token so far ahead, or empty text past either end. */
    Token peek(int ahead) {
        int place = at + ahead;
        return place >= 0 && place < original.size() ? original.get(place) : new Token(Kind.PUNCTUATION, "", 0);
    }

    /** How many brackets are open. */
    int depth() {
        return depth;
    }

    /** Whether a value ends before the next token, which is then an operator or an alias. */
    boolean followsValue() {
        Token last = peek(-1);
        return switch (last.kind()) {
            case WORD -> !LEAD_TO_A_VALUE.contains(last.text());
            case OPERATOR -> false;
            case PUNCTUATION -> last.is(")") || last.is("]");
            default -> true;
        };
    }

    /** Puts the model's tokens in the place of so many of the original's. With none, their text joins the token before. */
    void replace(int count, String model) {
        take(count);
        for (Token token : Lexer.tokens(model)) {
            emit(token.kind(), token.text());
        }
        if (!written.isEmpty()) {
            written.set(written.size() - 1, written.get(written.size() - 1) + taken);
            taken.setLength(0);
        }
    }

    /** Leaves so many tokens out of the model. A space is written for them, or their neighbours could join into a comment. */
    void drop(int count) {
        take(count);
        taken.setLength(0);
        taken.append(' ');
    }

    void loseExactness() {
        exact = false;
    }

    /** Takes the next token as a name, whatever it is. */
    void name(String name) {
        take(1);
        emit(Kind.QUOTED_NAME, Quoting.name(folded(name), Dialect.POSTGRESQL));
    }

    private void plain(Dialect dialect) {
        Token token = peek(0);
        String name = token.name();
        if (isAmbiguous(token, dialect)) {
            replace(1, OBSTACLE);
        } else if (name != null && (token.kind() == Kind.QUOTED_NAME || !name.equals(folded(name)))) {
            name(name);
        } else if (token.kind() == Kind.STRING) {
            // In "select price 'cost'" the parser would see a literal of the type price.
            exact &= !followsValue()
                    || LITERAL_TYPES.contains(peek(-1).text())
                    || peek(-1).text().startsWith("_utf8");
            boolean recoded = dialect == Dialect.MYSQL && token.isUntypedString();
            take(1);
            emit(Kind.STRING, recoded ? Quoting.text(Quoting.mySqlValue(token), Dialect.POSTGRESQL) : token.text());
        } else {
            take(1);
            emit(token.kind(), token.is("?") ? "$" + marks : token.text());
        }
    }

    /** Whether the source might split it otherwise than it has been. */
    static boolean isAmbiguous(Token token, Dialect dialect) {
        String text = token.text();
        return switch (token.kind()) {
            case NUMBER -> !NUMBER.matcher(text).matches();
            case WORD -> WIDE_SPACE.matchesAnyOf(text) || (dialect == Dialect.UNKNOWN && text.contains("$"));
            case STRING, QUOTED_NAME ->
                dialect == Dialect.UNKNOWN && (text.contains("\\") || "'\"".indexOf(text.charAt(0)) < 0);
            case OPERATOR, PUNCTUATION ->
                dialect == Dialect.UNKNOWN
                        && (text.contains("//")
                                || CharMatcher.anyOf("#@`[]{}$:").matchesAnyOf(text));
            case PARAMETER -> false;
        };
    }

    private void take(int count) {
        for (int end = Math.min(at + count, original.size()); at < end; at++) {
            Token token = original.get(at);
            String gap = sql.substring(at == 0 ? 0 : original.get(at - 1).end(), token.start());
            taken.append(gap.isBlank() ? gap : " ")
                    .append(token.is("?") ? " $" + ++marks + " " : sql.substring(token.start(), token.end()));
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
    }

    private void emit(Kind kind, String text) {
        tokens.add(new Token(kind, text, 0));
        written.add(taken.toString());
        taken.setLength(0);
    }

    /** MySQL may tell apart two tables or aliases that the model takes for one. */
    private boolean namesDifferInCase(Dialect dialect) {
        if (dialect != Dialect.MYSQL) {
            return false;
        }
        SetMultimap<String, String> spellings = HashMultimap.create();
        Set<String> ofTables = new HashSet<>();
        for (at = 0; at < original.size(); at++) {
            Token token = peek(0);
            String name = token.name();
            if (name != null) {
                spellings.put(
                        folded(name), token.kind() == Kind.WORD ? sql.substring(token.start(), token.end()) : name);
                if (peek(1).is(".") || (peek(1).is("as") && peek(2).is("("))) {
                    ofTables.add(folded(name));
                }
            }
        }
        return ofTables.stream().anyMatch(name -> spellings.get(name).size() > 1);
    }

    /** Dialects differ on where a join's shared columns come in {@code *}. */
    private boolean starsMaySwapColumns() {
        return tokens.stream().anyMatch(token -> token.is("using") || token.is("natural"))
                && IntStream.range(1, tokens.size())
                        .anyMatch(i -> tokens.get(i).is("*")
                                && Set.of("select", "distinct", "all", ",")
                                        .contains(tokens.get(i - 1).text()));
    }
}
