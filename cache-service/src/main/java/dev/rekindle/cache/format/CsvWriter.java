package dev.rekindle.cache.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Rows;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes RFC 4180 with a header, and values in PostgreSQL's text form. NULL is empty, and empty text is quoted. */
final class CsvWriter extends RowWriter {
    private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf(",\"\r\n");
    private static final CharMatcher STARTS_A_FORMULA = CharMatcher.anyOf("=@");
    private static final CharMatcher MAY_START_A_FORMULA = CharMatcher.anyOf("+-\t\r");
    private static final CharMatcher ARITHMETIC = CharMatcher.anyOf("0123456789+-.,:()/$ ");
    private static final Set<String> NEVER_USERS_TEXT = Set.of("interval", "money", "date");

    private final List<Column> columns;
    private final boolean guardFormulas;
    private final Writer out;
    private boolean begun;

    CsvWriter(List<Column> columns, boolean guardFormulas, OutputStream bytes) {
        this.columns = columns;
        this.guardFormulas = guardFormulas;
        this.out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
    }

    @Override
    void write(Rows rows) throws IOException {
        header();
        for (Rows.Cursor row = rows.cursor(); row.next(); ) {
            for (int i = 0; i < columns.size(); i++) {
                cell(i, row.text(i), mayHoldUsersText(columns.get(i)));
            }
            out.write("\r\n");
        }
    }

    @Override
    void close() throws IOException {
        header();
        out.close();
    }

    private void header() throws IOException {
        if (!begun) {
            begun = true;
            for (int i = 0; i < columns.size(); i++) {
                cell(i, columns.get(i).name(), true);
            }
            out.write("\r\n");
        }
    }

    /** A value may be huge, so it is not copied. */
    private void cell(int index, @Nullable String value, boolean usersText) throws IOException {
        out.write(index > 0 ? "," : "");
        if (value == null) {
            return;
        }
        String quote = value.isEmpty() || NEEDS_QUOTES.matchesAnyOf(value) ? "\"" : "";
        out.write(quote);
        out.write(guardFormulas && usersText && isFormula(value) ? "'" : "");
        int from = 0;
        for (int at = value.indexOf('"'); at >= 0; at = value.indexOf('"', at + 1)) {
            out.write(value, from, at + 1 - from);
            from = at;
        }
        out.write(value, from, value.length() - from);
        out.write(quote);
    }

    private static boolean mayHoldUsersText(Column column) {
        return column.jsonForm() == Column.JsonForm.STRING && !NEVER_USERS_TEXT.contains(column.type());
    }

    /** A sign before nothing but figures, as in a phone number, can call no function and is left alone. */
    private static boolean isFormula(String text) {
        return !text.isEmpty()
                && (STARTS_A_FORMULA.matches(text.charAt(0))
                        || (MAY_START_A_FORMULA.matches(text.charAt(0)) && !ARITHMETIC.matchesAllOf(text)));
    }
}
