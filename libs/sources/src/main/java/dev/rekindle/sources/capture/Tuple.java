package dev.rekindle.sources.capture;

import java.util.ArrayList;
import java.util.List;

/**
 * One row in {@code test_decoding}'s text: {@code id[integer]:1 "Name"[text]:'O''Hara' note[text]:null}. Each character
 * of the text stands for one byte in the database's encoding.
 *
 * @param cells those that could be read to their end
 * @param end where the text after them starts
 * @param complete no cell was cut off or unreadable
 */
record Tuple(List<Cell> cells, int end, boolean complete) {
    static final String NEW_TUPLE = " new-tuple:";

    /**
     * One column of the row.
     *
     * @param name as written, quoted where SQL needs it to be
     * @param literal as written, with its quotes
     */
    record Cell(String name, String type, String literal) {
        boolean isNull() {
            return literal.equals("null");
        }

        /** An update left this out-of-line value alone, so the log does not repeat it. */
        boolean isUnchanged() {
            return literal.equals("unchanged-toast-datum");
        }

        String value() {
            int quote = literal.indexOf('\'');
            return quote < 0
                    ? literal
                    : literal.substring(quote + 1, literal.length() - 1).replace("''", "'");
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** {@code whole} is false if the text was cut short, so that a value which runs to its end may be only a part. */
    static Tuple read(String text, int start, boolean whole) {
        List<Cell> cells = new ArrayList<>();
        int at = start;
        while (at < text.length() && !text.startsWith(NEW_TUPLE, at)) {
            int type = find(text, at, '[', '"');
            int colon = find(text, type, ':', '"');
            int end = find(text, colon, ' ', '\'');
            if (text.charAt(at) != ' ' || end > text.length() || colon + 1 >= end || (end == text.length() && !whole)) {
                return new Tuple(cells, at, false);
            }
            cells.add(new Cell(
                    text.substring(at + 1, type), text.substring(type + 1, colon - 1), text.substring(colon + 1, end)));
            at = end;
        }
        return new Tuple(cells, at, whole || at < text.length());
    }

    /** The next place outside quotes that has the character, else the text's end, or beyond if a quote stays open. */
    private static int find(String text, int from, char wanted, char quote) {
        int at = from;
        while (at < text.length() && text.charAt(at) != wanted) {
            if (text.charAt(at) == quote) {
                int closing = text.indexOf(quote, at + 1);
                at = closing < 0 ? text.length() : closing;
            }
            at++;
        }
        return at;
    }
}
