package dev.rekindle.cache.format;

import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Rows;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes an Arrow IPC stream, with a record batch for each batch of rows. Native memory is held only within a call, so a
 * stream that is cut short leaks none. The first use loads the library, so it must not be on an event loop.
 */
final class ArrowWriter extends RowWriter {
    private final List<Column> source;
    private final boolean whole;
    private final OutputStream bytes;
    private final List<ArrowColumn> columns = new ArrayList<>();
    private @Nullable Schema schema;

    /** {@code whole} says that all the rows will come in one batch. */
    ArrowWriter(List<Column> source, boolean whole, OutputStream bytes) {
        this.source = source;
        this.whole = whole;
        this.bytes = bytes;
    }

    @Override
    void write(Rows rows) throws IOException {
        Schema fields = begin(rows);
        int count = 0;
        for (Rows.Cursor row = rows.cursor(); row.next(); ) {
            count++;
        }
        if (count == 0) {
            return;
        }
        try (BufferAllocator memory = new RootAllocator();
                VectorSchemaRoot root = VectorSchemaRoot.create(fields, memory)) {
            List<FieldVector> vectors = root.getFieldVectors();
            for (FieldVector vector : vectors) {
                vector.setInitialCapacity(count);
                vector.allocateNew();
            }
            int index = 0;
            for (Rows.Cursor row = rows.cursor(); row.next(); index++) {
                for (int i = 0; i < columns.size(); i++) {
                    columns.get(i).store(vectors.get(i), index, rows, row);
                }
            }
            root.setRowCount(count);
            try (ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
                MessageSerializer.serialize(channel(), batch);
            }
        }
    }

    @Override
    void close() throws IOException {
        begin(new Rows(new byte[0]));
        ArrowStreamWriter.writeEndOfStream(channel(), IpcOption.DEFAULT);
        bytes.close();
    }

    private Schema begin(Rows first) throws IOException {
        if (schema != null) {
            return schema;
        }
        source.forEach(column -> columns.add(new ArrowColumn(column, columns.size(), whole)));
        for (Rows.Cursor row = first.cursor(); row.next(); ) {
            for (ArrowColumn column : columns) {
                column.consider(row);
            }
        }
        Schema chosen = new Schema(columns.stream().map(ArrowColumn::field).toList());
        schema = chosen;
        MessageSerializer.serialize(channel(), chosen);
        return chosen;
    }

    /** Every message is padded to eight bytes, so each may count its position from zero. */
    private WriteChannel channel() {
        return new WriteChannel(Channels.newChannel(bytes)) {
            /** The library's own way needs the JVM to be started with java.nio open. */
            @Override
            public void write(ArrowBuf buffer) throws IOException {
                byte[] copy = new byte[Math.toIntExact(buffer.readableBytes())];
                buffer.getBytes(buffer.readerIndex(), copy);
                write(copy);
            }
        };
    }
}
