package dev.rekindle.cache.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Rows;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** Writes {@code {"columns": […], "rows": [[…]]}}, with each value as PostgreSQL's {@code to_json} has it. */
final class JsonWriter extends RowWriter {
    private static final JsonFactory FACTORY = new JsonFactory();
    private static final Pattern WHOLE_HOUR_OFFSET = Pattern.compile("([+-]\\d\\d)( BC)?$");

    private final List<Column> columns;

    private final JsonGenerator json;

    JsonWriter(List<Column> columns, OutputStream out) {
        this.columns = columns;
        try {
            json = FACTORY.createGenerator(out);
            json.writeStartObject();
            json.writeArrayFieldStart("columns");
            for (Column column : columns) {
                json.writeStartObject();
                json.writeStringField("name", column.name());
                json.writeStringField("type", column.type());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeArrayFieldStart("rows");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    void write(Rows rows) throws IOException {
        for (Rows.Cursor row = rows.cursor(); row.next(); ) {
            json.writeStartArray();
            for (Column column : columns) {
                cell(column, rows, row);
            }
            json.writeEndArray();
        }
    }

    @Override
    void close() throws IOException {
        json.close();
    }

    private void cell(Column column, Rows rows, Rows.Cursor row) throws IOException {
        int cell = column.jsonCell();
        if (row.length(cell) < 0) {
            json.writeNull();
        } else if (column.jsonForm() == Column.JsonForm.STRING) {
            json.writeUTF8String(rows.data(), row.offset(cell), row.length(cell));
        } else {
            value(column.jsonForm(), requireNonNull(row.text(cell)));
        }
    }

    private void value(Column.JsonForm form, String text) throws IOException {
        switch (form) {
            case BOOLEAN -> json.writeBoolean(text.equals("t"));
            case JSON -> json.writeRawValue(text);
            case TIMESTAMP -> json.writeString(withT(text));
            case TIMESTAMP_WITH_ZONE ->
                json.writeString(WHOLE_HOUR_OFFSET.matcher(withT(text)).replaceFirst("$1:00$2"));
            default -> {
                // NaN and the infinities are not JSON numbers.
                if (Character.isDigit(text.charAt(text.length() - 1))) {
                    json.writeNumber(text);
                } else {
                    json.writeString(text);
                }
            }
        }
    }

    private static String withT(String timestamp) {
        int space = timestamp.indexOf(' ');
        return space < 0 ? timestamp : timestamp.substring(0, space) + 'T' + timestamp.substring(space + 1);
    }
}
