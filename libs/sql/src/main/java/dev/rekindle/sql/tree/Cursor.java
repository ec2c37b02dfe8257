package dev.rekindle.sql.tree;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Token.Kind;
import dev.rekindle.sql.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A place among tokens. It also bounds the depth of the tree being built, so that no walk of it overflows the stack. */
final class Cursor {
    private static final int MAX_DEPTH = 200;
    private static final int NAME_BYTES = 63;
    private static final Token END = new Token(Kind.PUNCTUATION, "the end", 0);

    /** Reserved, except as the name of a function. */
    private static final Set<String> FUNCTION_WORDS = Words.of("""
            authorization binary collation concurrently cross current_schema freeze full ilike inner is isnull join left
            like natural notnull outer overlaps right similar tablesample verbose""");

    private static final Set<String> RESERVED = Words.of("""
            all analyse analyze and any array as asc asymmetric both case cast check collate column constraint create
            current_catalog current_date current_role current_time current_timestamp current_user default deferrable
            desc distinct do else end except false fetch for foreign from grant group having in initially intersect into
            lateral leading limit localtime localtimestamp not null offset on only or order placing primary references
            returning select session_user some symmetric system_user table then to trailing true union unique user
            using variadic when where window with""");
    private static final Set<String> AFTER_A_QUERY = Words.of(") union intersect except order limit offset fetch");

    private final List<Token> tokens;
    private final int[] closers;
    private int position;
    private int depth;

    Cursor(List<Token> tokens) {
        this.tokens = tokens;
        closers = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i).is("(")) {
                open.push(i);
                requireDepth(open.size());
            } else if (tokens.get(i).is(")") && !open.isEmpty()) {
                closers[open.pop()] = i;
            }
        }
    }

    int position() {
        return position;
    }

    void returnTo(int earlier) {
        position = earlier;
    }

    Token peek(int ahead) {
        return position + ahead < tokens.size() ? tokens.get(position + ahead) : END;
    }

    Token next() {
        if (position >= tokens.size()) {
            throw unexpected();
        }
        return tokens.get(position++);
    }

    boolean at(String... texts) {
        for (int i = 0; i < texts.length; i++) {
            if (!peek(i).is(texts[i])) {
                return false;
            }
        }
        return true;
    }

    boolean take(String... texts) {
        return advanceIf(at(texts), texts.length);
    }

    boolean takeAny(Set<String> texts) {
        return advanceIf(texts.contains(peek(0).text()), 1);
    }

    boolean takeNumber() {
        return advanceIf(peek(0).kind() == Kind.NUMBER, 1);
    }

    void expect(String... texts) {
        if (!take(texts)) {
            throw unexpected();
        }
    }

    void expectEnd() {
        take(";");
        if (position < tokens.size()) {
            throw unexpected();
        }
    }

    boolean atWord() {
        return peek(0).kind() == Kind.WORD;
    }

    boolean atName() {
        return peek(0).name() != null && !RESERVED.contains(peek(0).text()) && !FUNCTION_WORDS.contains(peek(0).text());
    }

    boolean atFunctionWord() {
        return FUNCTION_WORDS.contains(peek(0).text()) && peek(1).is("(");
    }

    /** Whether a bracket opens here that holds a query and nothing else. */
    boolean atSubquery() {
        int ahead = 0;
        while (peek(ahead).is("(")) {
            if (ahead > 0
                    && !AFTER_A_QUERY.contains(
                            peek(closers[position + ahead] + 1 - position).text())) {
                return false;
            }
            ahead++;
        }
        Token first = peek(ahead);
        return ahead > 0
                && (first.is("select")
                        || first.is("with")
                        || first.is("table")
                        || (first.is("values") && peek(ahead + 1).is("(")));
    }

    String name() {
        if (!atName()) {
            throw unexpected();
        }
        return label();
    }

    /** A name in a place where even a reserved word is one, cut to length as the source cuts it. */
    String label() {
        String name = peek(0).name();
        if (name == null) {
            throw unexpected();
        }
        position++;
        name = name.length() > NAME_BYTES + 1
                ? name.substring(0, name.offsetByCodePoints(0, name.codePointCount(0, NAME_BYTES + 1)))
                : name;
        while (Utf8.encodedLength(name) > NAME_BYTES) {
            name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
        }
        return name;
    }

    <T> List<T> commaSeparated(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (take(","));
        return items;
    }

    <T> T bracketed(Supplier<T> content) {
        expect("(");
        T result = nested(content);
        expect(")");
        return result;
    }

    <T> T nested(Supplier<T> content) {
        int outer = depth;
        deepen();
        T result = content.get();
        depth = outer;
        return result;
    }

    /** For a loop that builds on its own result. It lasts until the enclosing {@link #nested} returns. */
    void deepen() {
        requireDepth(++depth);
    }

    /** A literal's text stays out of the message, which may be logged or shown for another query of the same shape. */
    NotFollowedException unexpected() {
        Token token = peek(0);
        boolean literal = token.kind() == Kind.STRING || token.kind() == Kind.NUMBER;
        return new NotFollowedException(
                "the syntax at " + (literal ? "a literal" : Ascii.truncate(token.text(), NAME_BYTES, "...")));
    }

    private boolean advanceIf(boolean found, int count) {
        position += found ? count : 0;
        return found;
    }

    private static void requireDepth(int levels) {
        if (levels > MAX_DEPTH) {
            throw new NotFollowedException("more than " + MAX_DEPTH + " levels of nesting");
        }
    }
}
