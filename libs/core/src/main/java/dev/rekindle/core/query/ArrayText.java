package dev.rekindle.core.query;

/** PostgreSQL's text form of arrays. */
public final class ArrayText {
    private ArrayText() {}

    /** Quotes one element. */
    public static String element(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
