package dev.rekindle.sql;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.Set;

/** Word lists written as running text. */
public final class Words {
    private Words() {}

    public static Set<String> of(String text) {
        return Set.copyOf(
                Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text));
    }
}
