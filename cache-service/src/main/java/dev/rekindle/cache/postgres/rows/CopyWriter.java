package dev.rekindle.cache.postgres.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Rows;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the messages of one {@code COPY … TO STDOUT}, with a row in each as PostgreSQL does. */
public final class CopyWriter implements RowSink {
    private static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', -1, '\r', '\n', 0};

    private final CopyOptions options;
    private final List<Column> columns;
    private final byte[] nullText;
    private final @Nullable RowSink binary;

    public CopyWriter(CopyOptions options, List<Column> columns, RowFormat format) {
        for (String name : options.quotedColumns()) {
            if (columns.stream().noneMatch(column -> column.name().equals(name))) {
                throw new RekindleException(
                        ErrorCode.QUERY_REJECTED, "42703", "column \"%s\" does not exist".formatted(name), null);
            }
        }
        this.options = options;
        this.columns = columns;
        this.nullText = options.nullText().getBytes(UTF_8);
        this.binary = options.kind() == CopyOptions.Kind.BINARY ? format.sink('d', columns) : null;
    }

    public void begin(ByteBuf out) {
        int format = binary == null ? 0 : 1;
        int begun = Frames.begin(out, 'H');
        out.writeByte(format).writeShort(columns.size());
        columns.forEach(column -> out.writeShort(format));
        Frames.end(out, begun);
        if (binary != null) {
            begun = Frames.begin(out, 'd');
            Frames.end(out.writeBytes(SIGNATURE).writeLong(0), begun);
        } else if (options.header()) {
            begun = Frames.begin(out, 'd');
            for (int i = 0; i < columns.size(); i++) {
                byte[] name = columns.get(i).name().getBytes(UTF_8);
                cell(out, i, name, 0, name.length, false);
            }
            Frames.end(out.writeByte('\n'), begun);
        }
    }

    @Override
    public void write(ByteBuf out, byte[] data, Rows.Cursor row) {
        if (binary != null) {
            binary.write(out, data, row);
            return;
        }
        int begun = Frames.begin(out, 'd');
        for (int i = 0; i < columns.size(); i++) {
            boolean forced = options.quoteAll()
                    || options.quotedColumns().contains(columns.get(i).name());
            cell(out, i, data, row.offset(i), row.length(i), forced);
        }
        Frames.end(out.writeByte('\n'), begun);
    }

    public void end(ByteBuf out) {
        if (binary != null) {
            int begun = Frames.begin(out, 'd');
            Frames.end(out.writeShort(-1), begun);
        }
        Frames.end(out, Frames.begin(out, 'c'));
    }

    private void cell(ByteBuf out, int column, byte[] data, int offset, int length, boolean forced) {
        if (column > 0) {
            out.writeByte(options.delimiter());
        }
        int end = offset + length;
        if (length < 0) {
            out.writeBytes(nullText);
        } else if (options.kind() == CopyOptions.Kind.TEXT) {
            for (int at = offset; at < end; at++) {
                int control = "\b\f\n\r\t\013".indexOf(data[at]);
                if (control >= 0 || data[at] == '\\' || data[at] == options.delimiter()) {
                    out.writeByte('\\');
                }
                out.writeByte(control < 0 ? data[at] : "bfnrtv".charAt(control));
            }
        } else if (forced || needsQuotes(data, offset, end)) {
            out.writeByte(options.quote());
            for (int at = offset; at < end; at++) {
                if (data[at] == options.quote() || data[at] == options.escape()) {
                    out.writeByte(options.escape());
                }
                out.writeByte(data[at]);
            }
            out.writeByte(options.quote());
        } else {
            out.writeBytes(data, offset, length);
        }
    }

    private boolean needsQuotes(byte[] data, int from, int to) {
        for (int at = from; at < to; at++) {
            if (data[at] == options.delimiter()
                    || data[at] == options.quote()
                    || data[at] == '\n'
                    || data[at] == '\r') {
                return true;
            }
        }
        boolean endMarker = columns.size() == 1 && to - from == 2 && data[from] == '\\' && data[from + 1] == '.';
        return endMarker || Arrays.equals(data, from, to, nullText, 0, nullText.length);
    }
}
