package dev.rekindle.cache.postgres.rows;

import dev.rekindle.cache.format.KeptBytes;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Result;
import dev.rekindle.core.query.Rows;
import dev.rekindle.engine.Encoding;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The formats in which a client wants a result's columns. Equal ones share a result's encoded copy.
 *
 * @param binary one for each column, or none if all are text
 * @param bySource the source has sent them so, and nothing is left to convert
 */
public record RowFormat(List<Boolean> binary, boolean bySource) implements Encoding<RowFormat.Encoded> {
    public static final RowFormat TEXT = new RowFormat(List.of(), false);

    /**
     * A whole result as messages. The buffer is the garbage collector's to free, and must be read only by index.
     *
     * @param complete the CommandComplete of a SELECT
     */
    public record Encoded(ByteBuf description, ByteBuf rows, long count, ByteBuf complete) {}

    /** Takes the formats as Bind gives them: none, one for all, or one for each. */
    public static RowFormat of(List<Boolean> asked, int columns) {
        if (asked.size() > 1 && asked.size() != columns) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST,
                    "bind message has %d result formats but query has %d columns".formatted(asked.size(), columns));
        }
        return !asked.contains(true)
                ? TEXT
                : new RowFormat(asked.size() == 1 ? Collections.nCopies(columns, true) : asked, false);
    }

    /** Whether every binary column can be made from its text. {@code settings} are those that it was written under. */
    public boolean canConvert(List<Column> columns, Map<String, String> settings) {
        return IntStream.range(0, binary.size())
                .allMatch(i ->
                        !binary.get(i) || BinaryValues.isExact(columns.get(i).typeOid(), settings));
    }

    public void describe(ByteBuf out, List<Column> columns) {
        int begun = Frames.begin(out, 'T');
        out.writeShort(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            Column.Layout layout = column.layout();
            Frames.string(out, column.name());
            out.writeInt(layout.table()).writeShort(layout.attribute());
            out.writeInt(column.typeOid()).writeShort(layout.size()).writeInt(layout.modifier());
            out.writeShort(isBinary(i) ? 1 : 0);
        }
        Frames.end(out, begun);
    }

    /** Writes DataRow messages, or CopyData for binary COPY, whose rows are laid out the same. */
    public RowSink sink(char type, List<Column> columns) {
        return (out, data, row) -> {
            int begun = Frames.begin(out, type);
            out.writeShort(columns.size());
            for (int i = 0; i < columns.size(); i++) {
                int length = row.length(i);
                if (length < 0 || bySource || !isBinary(i)) {
                    out.writeInt(length).writeBytes(data, row.offset(i), Math.max(0, length));
                } else {
                    int start = out.writeInt(0).writerIndex();
                    BinaryValues.write(out, columns.get(i).typeOid(), data, row.offset(i), length);
                    out.setInt(start - Integer.BYTES, out.writerIndex() - start);
                }
            }
            Frames.end(out, begun);
        };
    }

    @Override
    public Encoded encode(Result result) {
        ByteBuf description = Unpooled.buffer();
        describe(description, result.columns());
        ByteBuf rows = Unpooled.buffer(result.rows().size() * 9 / 8);
        RowSink sink = sink('D', result.columns());
        long count = 0;
        for (Rows.Cursor row = result.rows().cursor(); row.next(); count++) {
            sink.write(rows, result.rows().data(), row);
        }
        ByteBuf complete = Unpooled.buffer();
        Frames.commandComplete(complete, "SELECT " + count);
        return new Encoded(KeptBytes.of(description), KeptBytes.of(rows), count, KeptBytes.of(complete));
    }

    @Override
    public int weigh(Encoded encoded) {
        return encoded.description().capacity() + encoded.rows().capacity() + 8 * binary.size() + 400;
    }

    private boolean isBinary(int column) {
        return !binary.isEmpty() && binary.get(column);
    }
}
