package dev.rekindle.sources.capture;

import dev.rekindle.sources.capture.Tuple.Cell;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads what follows a table's name in a {@code test_decoding} message, such as {@code INSERT: id[integer]:1
 * "Name"[text]:'O''Hara' note[text]:null}.
 */
final class TextRows {
    private static final String INSERT = "INSERT:";
    private static final String UPDATE = "UPDATE:";
    private static final String UPDATE_WITH_OLD = "UPDATE: old-key:";
    private static final String DELETE = "DELETE:";
    private static final String NEW_TUPLE = " new-tuple:";

    private final String text;
    private final boolean whole;
    private int at;

    private TextRows(String text, int at, boolean whole) {
        this.text = text;
        this.at = at;
        this.whole = whole;
    }

    /**
     * Returns null if not even the kind of change can be told. {@code whole} is false if the text was cut short, so that a
     * value which runs to its end may be only a part.
     */
    static @Nullable LoggedRow read(String text, int at, boolean whole, RowReader reader) {
        TextRows rows = new TextRows(text, at, whole);
        if (rows.skip(INSERT)) {
            return reader.insert(rows.tuple(false));
        }
        if (rows.skip(DELETE)) {
            return reader.delete(rows.tuple(true));
        }
        if (rows.skip(UPDATE_WITH_OLD)) {
            Tuple old = rows.tuple(true);
            return reader.update(old, old.complete() && rows.skip(NEW_TUPLE) ? rows.tuple(false) : Tuple.UNREAD);
        }
        if (rows.skip(UPDATE)) {
            return reader.update(null, rows.tuple(false));
        }
        return rows.skip("TRUNCATE:") ? LoggedRow.TRUNCATE : null;
    }

    static String unquoted(String identifier) {
        return identifier.startsWith("\"")
                ? identifier.substring(1, identifier.length() - 1).replace("\"\"", "\"")
                : identifier;
    }

    private boolean skip(String word) {
        boolean found = text.startsWith(word, at);
        at += found ? word.length() : 0;
        return found;
    }

    private Tuple tuple(boolean old) {
        List<Cell> cells = new ArrayList<>();
        while (at < text.length() && !text.startsWith(NEW_TUPLE, at)) {
            int type = find(at, '[', '"');
            int colon = find(type, ':', '"');
            int end = find(colon, ' ', '\'');
            if (text.charAt(at) != ' ' || end > text.length() || colon + 1 >= end || (end == text.length() && !whole)) {
                return new Tuple(cells, false, old);
            }
            cells.add(cell(
                    unquoted(text.substring(at + 1, type)),
                    text.substring(type + 1, colon - 1),
                    text.substring(colon + 1, end)));
            at = end;
        }
        return new Tuple(cells, whole || at < text.length(), old);
    }

    private static Cell cell(String name, String type, String literal) {
        if (literal.equals("null")) {
            return Cell.ofNull(name);
        }
        if (literal.equals("unchanged-toast-datum")) {
            return Cell.unchanged(name);
        }
        int quote = literal.indexOf('\'');
        String value = quote < 0
                ? literal
                : literal.substring(quote + 1, literal.length() - 1).replace("''", "'");
        return Cell.of(name, value, Tuple.AMBIGUOUS_TYPES.containsKey(type));
    }

    /** The next place outside quotes that has the character, else the text's end, or beyond if a quote stays open. */
    private int find(int from, char wanted, char quote) {
        int place = from;
        while (place < text.length() && text.charAt(place) != wanted) {
            if (text.charAt(place) == quote) {
                int closing = text.indexOf(quote, place + 1);
                place = closing < 0 ? text.length() : closing;
            }
            place++;
        }
        return place;
    }
}
