package dev.rekindle.sources.wire;

import dev.rekindle.core.query.Column;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A result column as the server describes it. */
public record Field(String name, int typeOid, Column.Layout layout) {
    static List<Field> read(ByteBuffer rowDescription) {
        List<Field> fields = new ArrayList<>();
        for (int left = rowDescription.getShort(); left > 0; left--) {
            String name = Wire.string(rowDescription);
            int table = rowDescription.getInt();
            int attribute = rowDescription.getShort();
            int type = rowDescription.getInt();
            fields.add(new Field(
                    name,
                    type,
                    new Column.Layout(table, attribute, rowDescription.getShort(), rowDescription.getInt())));
            rowDescription.getShort(); // Its format, which the caller chose.
        }
        return fields;
    }
}
