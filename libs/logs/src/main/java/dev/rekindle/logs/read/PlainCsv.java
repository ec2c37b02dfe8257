package dev.rekindle.logs.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table with a column of SQL, under a heading that may have other rows above it; or with no heading, a statement in each row. */
final class PlainCsv {
    private static final int MAX_TITLE_ROWS = 30;
    private static final Pattern STATEMENT = Pattern.compile(
            "(?i)\\s*(/\\*|--|\\(|(select|with|values|table|insert|update|delete|begin|set|show|create)\\b)");

    private record Layout(byte separator, int rowsAbove, Map<PlainRow.Column, Integer> columns) {}

    private PlainCsv() {}

    /** {@code head} is the start of the text, with a character for each byte. */
    static void read(InputStream text, String head, Times times, Execution.Sink sink) throws IOException {
        if (head.isBlank()) {
            return;
        }
        Layout layout = layoutOf(head.getBytes(ISO_8859_1));
        List<Map.Entry<PlainRow.Column, Integer>> columns =
                List.copyOf(layout.columns().entrySet());
        CsvRows rows = new CsvRows(text, layout.separator());
        PlainRow row = new PlainRow(times);
        for (long index = 0; rows.next(); index++) {
            if (rows.unclosed) {
                throw new IOException("The quotes that open on line %d are never closed.".formatted(rows.line));
            }
            if (index >= layout.rowsAbove()) {
                columns.forEach(column -> row.set(column.getKey(), rows.cell(column.getValue())));
                if (row.hasSql()
                        && !isHeading(rows.cell(requireNonNull(layout.columns().get(PlainRow.Column.SQL))))) {
                    sink.executed(row.execution(rows.line, rows.cut));
                }
            }
        }
    }

    /** Files that have been joined repeat it. */
    private static boolean isHeading(String cell) {
        return cell.length() < 20 && PlainRow.Column.named(cell).equals(Optional.of(PlainRow.Column.SQL));
    }

    /** A single column comes first, since its SQL may have commas and no quotes. */
    private static Layout layoutOf(byte[] head) throws IOException {
        Layout best = null;
        for (byte separator : new byte[] {CsvRows.NONE, ',', ';', '\t', '|'}) {
            Layout found = headed(head, separator);
            if (found != null && (best == null || found.rowsAbove() < best.rowsAbove())) {
                best = found;
            }
        }
        if (best != null) {
            return best;
        }
        CsvRows rows = new CsvRows(new ByteArrayInputStream(head), CsvRows.NONE);
        String first = "";
        while (first.isBlank() && rows.next()) {
            first = rows.cell(0);
        }
        if (!STATEMENT.matcher(first).lookingAt()) {
            throw new IOException(
                    "It is not a PostgreSQL or MySQL log, and has no column headed \"sql\" or \"query\".");
        }
        return new Layout(CsvRows.NONE, 0, Map.of(PlainRow.Column.SQL, 0));
    }

    private static @Nullable Layout headed(byte[] head, byte separator) throws IOException {
        CsvRows rows = new CsvRows(new ByteArrayInputStream(head), separator);
        for (int index = 0; index < MAX_TITLE_ROWS && rows.next(); index++) {
            if (Ascii.toLowerCase(rows.cell(0)).startsWith("select ")) {
                return null;
            }
            Map<PlainRow.Column, Integer> columns = new EnumMap<>(PlainRow.Column.class);
            for (int cell = 0; cell < rows.size(); cell++) {
                int position = cell;
                String heading = rows.cell(cell);
                if (CharMatcher.anyOf(",;\t|").matchesNoneOf(heading)) {
                    PlainRow.Column.named(heading).ifPresent(column -> columns.putIfAbsent(column, position));
                }
            }
            if (columns.containsKey(PlainRow.Column.SQL)) {
                return new Layout(separator, index + 1, columns);
            }
        }
        return null;
    }
}
