package dev.rekindle.core.footprint;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/**
 * Text that a column's value must contain.
 *
 * @param anyCase case is ignored. Then the text is ASCII, and any value that is not may match, since the source's locale
 *     decides what its letters fold to.
 */
public record Substring(String column, String text, boolean anyCase) {
    public Substring {
        text = anyCase ? Ascii.toLowerCase(text) : text;
    }

    boolean mayBeIn(String value) {
        return anyCase
                ? !CharMatcher.ascii().matchesAllOf(value)
                        || Ascii.toLowerCase(value).contains(text)
                : value.contains(text);
    }

    @Override
    public String toString() {
        return "%s contains '%s'%s".formatted(column, text.replace("'", "''"), anyCase ? " in any case" : "");
    }
}
