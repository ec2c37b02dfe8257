package dev.rekindle.cache.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Rows;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes RFC 4180 with a header, and values in PostgreSQL's text form. NULL is empty, and empty text is quoted. */
final class CsvWriter implements RowWriter {
    private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf(",\"\r\n");
    private static final CharMatcher STARTS_A_FORMULA = CharMatcher.anyOf("=@");
    private static final CharMatcher MAY_START_A_FORMULA = CharMatcher.anyOf("+-\t\r");
    private static final CharMatcher ARITHMETIC = CharMatcher.anyOf("0123456789+-.,:()/$ ");
    private static final Set<String> NEVER_USERS_TEXT = Set.of("interval", "money", "date");

    private final List<Column> columns;
    private final boolean guardFormulas;
    private final StringBuilder out = new StringBuilder();

    CsvWriter(List<Column> columns, boolean guardFormulas) {
        this.columns = columns;
        this.guardFormulas = guardFormulas;
        for (int i = 0; i < columns.size(); i++) {
            cell(i, columns.get(i).name(), true);
        }
        out.append("\r\n");
    }

    @Override
    public byte[] rows(Rows rows) {
        for (Rows.Cursor row = rows.cursor(); row.next(); ) {
            for (int i = 0; i < columns.size(); i++) {
                cell(i, row.text(i), mayHoldUsersText(columns.get(i)));
            }
            out.append("\r\n");
        }
        return end();
    }

    @Override
    public byte[] end() {
        byte[] bytes = out.toString().getBytes(UTF_8);
        out.setLength(0);
        return bytes;
    }

    private void cell(int index, @Nullable String value, boolean usersText) {
        if (index > 0) {
            out.append(',');
        }
        if (value == null) {
            return;
        }
        String text = guardFormulas && usersText && isFormula(value) ? "'" + value : value;
        if (text.isEmpty() || NEEDS_QUOTES.matchesAnyOf(text)) {
            out.append('"').append(text.replace("\"", "\"\"")).append('"');
        } else {
            out.append(text);
        }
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
