package dev.rekindle.flows.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.core.dataset.ColumnType.Kind;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.query.Rows;
import dev.rekindle.datasets.Duck;
import dev.rekindle.datasets.store.Disk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;

/** Rows on local disk, as CSV for DuckDB to read. Their cells are copied, not parsed. */
final class Segment implements AutoCloseable {
    private static final int READ_BUFFER = 4 << 20;

    private final Path path;
    private final Layout layout;
    private final OutputStream file;
    private final Form[] forms;
    private final Ascent ascent;
    private byte[] buffer = new byte[0];
    private int size;
    private long rows;
    private long bytes;
    private int longest;

    private enum Form {
        BARE,
        QUOTED,
        /** It may be before Christ, which the two write differently. */
        DATED
    }

    Segment(Path path, Layout layout) {
        this.path = path;
        this.layout = layout;
        ascent = new Ascent(layout);
        forms = layout.fields().stream()
                .map(field -> field.kind == Kind.TEXT || field.kind == Kind.JSON
                        ? Form.QUOTED
                        : field.isTime() ? Form.DATED : Form.BARE)
                .toArray(Form[]::new);
        try {
            file = Files.newOutputStream(path);
        } catch (IOException e) {
            throw Disk.failed(e);
        }
    }

    long rows() {
        return rows;
    }

    long bytes() {
        return bytes;
    }

    boolean isKnownUnique() {
        return ascent.holds();
    }

    /** Returns how many rows they are. Each line starts with an empty cell, so that none is blank. */
    long write(Rows batch) {
        long before = rows;
        byte[] data = batch.data();
        if (buffer.length < 2 * data.length) {
            buffer = new byte[2 * data.length];
        }
        size = 0;
        for (Rows.Cursor row = batch.cursor(); row.next(); rows++) {
            for (int cell = 0; cell < forms.length; cell++) {
                buffer[size++] = ',';
                int length = row.length(cell);
                if (length >= 0) {
                    put(forms[cell], data, row.offset(cell), length);
                }
            }
            buffer[size++] = '\n';
            ascent.see(data, row);
        }
        bytes += size;
        longest = Math.max(longest, size);
        try {
            file.write(buffer, 0, size);
            return rows - before;
        } catch (IOException e) {
            throw Disk.failed(e);
        }
    }

    /** Ends the writing, and gives a query for its rows in the columns of the shape. */
    String select(TableShape shape) {
        closeFile();
        StringJoiner types = new StringJoiner(", ", "{'start': 'varchar', ", "}");
        StringJoiner outputs = new StringJoiner(", ");
        for (int i = 0; i < layout.fields().size(); i++) {
            TableShape.Field column = shape.columns().get(i);
            Kind kind = column.type().kind();
            String cell = "c" + i;
            types.add("'%s': '%s'".formatted(cell, kind == Kind.BYTEA ? "varchar" : column.type()));
            outputs.add((kind == Kind.BYTEA ? "unhex(" + cell + "[3:])" : cell) + " as " + Duck.quoted(column.name()));
        }
        int room = Math.max(READ_BUFFER, 2 * longest + 2);
        return """
                select %s from read_csv(%s, columns = %s, auto_detect = false, header = false, delim = ',', quote = '"', escape = '"',
                  new_line = '\\n', allow_quoted_nulls = false, parallel = false, hive_partitioning = false, compression = 'none',
                  max_line_size = %d, buffer_size = %d)""".formatted(outputs, Duck.literal(path), types, room / 2, room);
    }

    @Override
    public void close() {
        closeFile();
        Disk.remove(path);
    }

    private void closeFile() {
        buffer = new byte[0];
        try {
            file.close();
        } catch (IOException e) {
            throw Disk.failed(e);
        }
    }

    private void put(Form form, byte[] data, int start, int length) {
        if (form == Form.QUOTED) {
            byte[] out = buffer;
            int at = size;
            out[at++] = '"';
            for (int i = start; i < start + length; i++) {
                out[at++] = data[i];
                if (data[i] == '"') {
                    out[at++] = '"';
                }
            }
            out[at++] = '"';
            size = at;
        } else if (form == Form.DATED && length > 0 && data[start + length - 1] == 'C') {
            byte[] text = new String(data, start, length, UTF_8)
                    .replaceFirst("^(\\S+)(.*) BC$", "$1 (BC)$2")
                    .getBytes(UTF_8);
            put(Form.BARE, text, 0, text.length);
        } else {
            System.arraycopy(data, start, buffer, size, length);
            size += length;
        }
    }
}
