package dev.rekindle.cli;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints records for people and for {@code cut}. */
final class Line {
    /** Callers choose some of the text, and must not be able to forge a line or to drive the terminal. */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Line() {}

    /** The start of some SQL, on one line. */
    static String brief(String sql) {
        return Ascii.truncate(CharMatcher.whitespace().trimAndCollapseFrom(sql, ' '), 160, "...");
    }

    static String seconds(double seconds) {
        return String.format(Locale.ROOT, seconds < 10 ? "%.3f s" : "%.1f s", seconds);
    }

    static String percent(long part, long whole) {
        return Math.round(100.0 * part / Math.max(1, whole)) + "%";
    }

    static void print(@Nullable Object... cells) {
        System.out.println(Stream.of(cells)
                .map(cell ->
                        cell == null ? "-" : INVISIBLE.matcher(cell.toString()).replaceAll(" "))
                .collect(Collectors.joining("\t")));
    }
}
