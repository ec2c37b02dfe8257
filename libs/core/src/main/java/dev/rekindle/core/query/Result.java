package dev.rekindle.core.query;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A whole answer from the source. */
public record Result(List<Column> columns, Rows rows) {
    private static final int FORMAT = 2;

    public Result {
        columns = List.copyOf(columns);
    }

    /** The stored form. Equal answers give equal bytes. */
    public byte[] toBytes() {
        ByteArrayDataOutput out = ByteStreams.newDataOutput(rows.size() + 64 * columns.size() + 16);
        out.writeByte(FORMAT);
        out.writeShort(columns.size());
        for (Column column : columns) {
            out.writeUTF(column.name());
            out.writeInt(column.typeOid());
            out.writeUTF(column.type());
            out.writeUTF(column.jsonForm().name());
            out.writeShort(column.jsonCell());
            out.writeInt(column.layout().table());
            out.writeShort(column.layout().attribute());
            out.writeShort(column.layout().size());
            out.writeInt(column.layout().modifier());
        }
        out.writeInt(rows.size());
        out.write(rows.data());
        return out.toByteArray();
    }

    /** Empty for another version's format, which counts as a miss. */
    public static Optional<Result> fromBytes(byte[] bytes) {
        ByteArrayDataInput in = ByteStreams.newDataInput(bytes);
        if (in.readByte() != FORMAT) {
            return Optional.empty();
        }
        List<Column> columns = new ArrayList<>();
        for (int left = in.readShort(); left > 0; left--) {
            columns.add(new Column(
                    in.readUTF(),
                    in.readInt(),
                    in.readUTF(),
                    Column.JsonForm.valueOf(in.readUTF()),
                    in.readShort(),
                    new Column.Layout(in.readInt(), in.readShort(), in.readShort(), in.readInt())));
        }
        byte[] data = new byte[in.readInt()];
        in.readFully(data);
        return Optional.of(new Result(columns, new Rows(data)));
    }
}
