package dev.rekindle.sql;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the words that PostgreSQL reads as a date or a time by looking at the clock. */
public final class MovingDates {
    private static final Pattern WORD =
            Pattern.compile("(?<![a-z])(now|today|tomorrow|yesterday)(?![a-z])", Pattern.CASE_INSENSITIVE);
    /** Within an array, a range or a row, these can stand in the middle of a word. */
    private static final CharMatcher QUOTING = CharMatcher.anyOf("\"\\");
    /** Each of the words has several of these, and a date format such as {@code YYYY-MM-DD HH24:MI:SS} has none. */
    private static final CharMatcher TELLING = CharMatcher.anyOf("aenortwAENORTW\\");

    private MovingDates() {}

    /** Whether the value, taken as a date or a time, could mean another one later. */
    public static boolean mayBeIn(@Nullable String value) {
        return value != null
                && (WORD.matcher(value).find()
                        || (QUOTING.matchesAnyOf(value)
                                && WORD.matcher(QUOTING.removeFrom(value)).find()));
    }

    /** The same for a string constant. */
    public static boolean mayBeSpeltBy(Token token) {
        if (token.kind() != Token.Kind.STRING) {
            return false;
        }
        String spelledOut = StringLiterals.spelledOut(token.text());
        return mayBeIn(spelledOut) || (!spelledOut.equals(token.text()) && mayBeIn(token.text()));
    }

    /** Whether a string constant could supply letters to one of the words, however it is cut or joined. */
    public static boolean mayTakeLettersFrom(Token literal) {
        return !literal.text().startsWith("'") || TELLING.matchesAnyOf(literal.text());
    }
}
