package dev.rekindle.systemtests;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** An Arrow stream as the library reads it. Dates and times are their raw numbers, and bytes are in hexadecimal. */
public record ArrowTable(List<Field> fields, List<List<@Nullable String>> rows) {
    public static final String MEDIA_TYPE = "application/vnd.apache.arrow.stream";

    public static ArrowTable read(byte[] stream) {
        try (RootAllocator memory = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(new ByteArrayInputStream(stream), memory)) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (reader.loadNextBatch()) {
                for (int i = 0; i < root.getRowCount(); i++) {
                    List<@Nullable String> row = new ArrayList<>();
                    for (FieldVector vector : root.getFieldVectors()) {
                        row.add(vector.isNull(i) ? null : text(vector, i));
                    }
                    rows.add(row);
                }
            }
            return new ArrowTable(root.getSchema().getFields(), rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> types() {
        return fields.stream().map(field -> field.getType().toString()).toList();
    }

    private static String text(FieldVector vector, int row) {
        Object value = vector instanceof TimeStampVector micros ? micros.get(row) : vector.getObject(row);
        if (value instanceof Float single) {
            return HexFormat.of().toHexDigits(Float.floatToRawIntBits(single));
        }
        if (value instanceof Double wide) {
            return HexFormat.of().toHexDigits(Double.doubleToRawLongBits(wide));
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }
}
