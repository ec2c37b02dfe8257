package dev.rekindle.sources.wire;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A result column as the server describes it. */
public record Field(String name, int typeOid) {
    static List<Field> read(ByteBuffer rowDescription) {
        List<Field> fields = new ArrayList<>();
        for (int left = rowDescription.getShort(); left > 0; left--) {
            String name = Wire.string(rowDescription);
            int afterName = rowDescription.position();
            fields.add(new Field(name, rowDescription.getInt(afterName + 6)));
            rowDescription.position(afterName + 18);
        }
        return fields;
    }
}
