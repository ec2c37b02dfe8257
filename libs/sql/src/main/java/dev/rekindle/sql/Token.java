package dev.rekindle.sql;

import org.jspecify.annotations.Nullable;

/**
 * One token of SQL.
 *
 * @param text as written, except that a word is folded to lower case
 * @param end the offset just after it
 */
public record Token(Kind kind, String text, int end) {
    public enum Kind {
        /** A keyword or a name without quotes. */
        WORD,
        QUOTED_NAME,
        /** Any string constant, with its prefix, quotes and continuations. */
        STRING,
        NUMBER,
        PARAMETER,
        OPERATOR,
        PUNCTUATION
    }

    /** The offset of its first character. */
    public int start() {
        return end - text.length();
    }

    public boolean is(String wordOrSymbol) {
        return text.equals(wordOrSymbol);
    }

    /** Whether it is a string that takes its type from where it stands, unlike {@code B'01'} or {@code N'a'}. */
    public boolean isUntypedString() {
        return kind == Kind.STRING && "bBxXnN".indexOf(text.charAt(0)) < 0;
    }

    /** The name that it stands for, if it is one. A name spelt with Unicode escapes is not decoded. */
    public @Nullable String name() {
        if (kind == Kind.QUOTED_NAME && (text.startsWith("\"") || text.startsWith("`"))) {
            String quote = text.substring(0, 1);
            return text.substring(1, text.length() - 1).replace(quote + quote, quote);
        }
        return kind == Kind.WORD ? text : null;
    }
}
