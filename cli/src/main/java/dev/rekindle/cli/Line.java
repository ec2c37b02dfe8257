package dev.rekindle.cli;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints records for people and for {@code cut}. */
final class Line {
    /** Callers choose some of the text, and must not be able to forge a line or to drive the terminal. */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Line() {}

    static void print(@Nullable Object... cells) {
        System.out.println(Stream.of(cells)
                .map(cell ->
                        cell == null ? "-" : INVISIBLE.matcher(cell.toString()).replaceAll(" "))
                .collect(Collectors.joining("\t")));
    }
}
