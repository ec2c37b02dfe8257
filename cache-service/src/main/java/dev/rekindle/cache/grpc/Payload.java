package dev.rekindle.cache.grpc;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnsafeByteOperations;
import dev.rekindle.cache.format.BufferOutput;
import dev.rekindle.cache.format.Format;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Result;
import dev.rekindle.core.query.Rows;
import dev.rekindle.engine.Encoding;
import dev.rekindle.engine.RowStream;
import dev.rekindle.v1.QueryResponse;
import dev.rekindle.v1.ResultFormat;
import dev.rekindle.v1.Row;
import dev.rekindle.v1.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A form in which messages carry a result's rows. */
enum Payload implements Encoding<Payload.Encoded> {
    ROWS {
        @Override
        public Encoded encode(Result result) {
            List<ByteString> rows = serialise(result.rows(), result.columns().size());
            return new Encoded(
                    result.columns(),
                    message(rows),
                    batches(rows),
                    Format.etagOf(Hashing.sha256().hashBytes(result.toBytes())),
                    result.rows().size() + 64 * rows.size());
        }

        @Override
        RowStream.Sink writer(List<Column> columns, Consumer<QueryResponse> out) {
            return rows -> out.accept(message(serialise(rows, columns.size())));
        }
    },

    ARROW {
        @Override
        public Encoded encode(Result result) {
            Format.Body body = Format.ARROW.encode(result);
            ByteString bytes = UnsafeByteOperations.unsafeWrap(body.bytes().getBytes());
            List<QueryResponse> parts = new ArrayList<>();
            for (int at = 0; at < bytes.size(); at += BATCH_BYTES) {
                parts.add(arrow(bytes.substring(at, Math.min(bytes.size(), at + BATCH_BYTES))));
            }
            return new Encoded(result.columns(), arrow(bytes), parts, body.etag(), Format.ARROW.weigh(body));
        }

        @Override
        public boolean mayBlock() {
            return Format.ARROW.mayBlock();
        }

        @Override
        RowStream.Sink writer(List<Column> columns, Consumer<QueryResponse> out) {
            return Format.ARROW.writer(columns, new BufferOutput() {
                @Override
                public void write(byte[] bytes, int offset, int length) {
                    super.write(bytes, offset, length);
                    if (size() >= BATCH_BYTES) {
                        close();
                    }
                }

                @Override
                public void close() {
                    out.accept(arrow(UnsafeByteOperations.unsafeWrap(take().getBytes())));
                }
            });
        }
    };

    private static final int BATCH_BYTES = 128 * 1024;

    /** A whole result, serialised once: as one message, and as several. */
    record Encoded(List<Column> columns, QueryResponse all, List<QueryResponse> batches, String etag, int weight) {}

    static Payload of(ResultFormat format) {
        return switch (format) {
            case RESULT_FORMAT_ROWS -> ROWS;
            case RESULT_FORMAT_ARROW -> ARROW;
            case UNRECOGNIZED -> throw new RekindleException(ErrorCode.INVALID_REQUEST, "The format is not known.");
        };
    }

    /** For a streamed answer. */
    abstract RowStream.Sink writer(List<Column> columns, Consumer<QueryResponse> out);

    @Override
    public int weigh(Encoded encoded) {
        return encoded.weight();
    }

    private static QueryResponse arrow(ByteString bytes) {
        return QueryResponse.newBuilder().setArrow(bytes).build();
    }

    private static List<ByteString> serialise(Rows rows, int columns) {
        List<ByteString> serialised = new ArrayList<>();
        for (Rows.Cursor cursor = rows.cursor(); cursor.next(); ) {
            Row.Builder row = Row.newBuilder();
            for (int cell = 0; cell < columns; cell++) {
                String text = cursor.text(cell);
                row.addValues(
                        text == null
                                ? Value.getDefaultInstance()
                                : Value.newBuilder().setText(text).build());
            }
            serialised.add(row.build().toByteString());
        }
        return serialised;
    }

    /** On the wire, bytes under the number of {@code rows} are the same as the parsed rows, and they cost one copy. */
    private static QueryResponse message(List<ByteString> rows) {
        UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
        rows.forEach(field::addLengthDelimited);
        return QueryResponse.newBuilder()
                .setUnknownFields(UnknownFieldSet.newBuilder()
                        .addField(QueryResponse.ROWS_FIELD_NUMBER, field.build())
                        .build())
                .build();
    }

    private static List<QueryResponse> batches(List<ByteString> rows) {
        List<QueryResponse> batches = new ArrayList<>();
        int start = 0;
        int size = 0;
        for (int end = 1; end <= rows.size(); end++) {
            size += rows.get(end - 1).size() + 2;
            if (size >= BATCH_BYTES || end == rows.size()) {
                batches.add(message(rows.subList(start, end)));
                start = end;
                size = 0;
            }
        }
        return batches;
    }
}
