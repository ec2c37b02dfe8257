package dev.rekindle.core.query;

import java.util.Collection;
import java.util.stream.Collectors;

/** PostgreSQL's text form of arrays. */
public final class ArrayText {
    private ArrayText() {}

    /** An array of one dimension. */
    public static String of(Collection<String> values) {
        return values.stream().map(ArrayText::element).collect(Collectors.joining(",", "{", "}"));
    }

    /** Quotes one element. */
    public static String element(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
