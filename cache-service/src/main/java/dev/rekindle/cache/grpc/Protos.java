package dev.rekindle.cache.grpc;

import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.rekindle.access.Invocation;
import dev.rekindle.core.Labels;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Result;
import dev.rekindle.core.query.Rows;
import dev.rekindle.engine.Encoding;
import dev.rekindle.engine.Served;
import dev.rekindle.v1.CacheStatus;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.QueryResponse;
import dev.rekindle.v1.Row;
import dev.rekindle.v1.SavedQueryRequest;
import dev.rekindle.v1.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts between the query path's types and the messages. */
final class Protos {
    private static final int BATCH_BYTES = 128 * 1024;

    /** A whole result, whose rows are serialised once. */
    static final Encoding<Encoded> ENCODING = new Encoding<>() {
        @Override
        public Encoded encode(Result result) {
            List<ByteString> rows = serialise(result.rows(), result.columns().size());
            return new Encoded(
                    result.columns(),
                    message(rows),
                    batches(rows),
                    result.rows().size() + 64 * rows.size());
        }

        @Override
        public int weigh(Encoded encoded) {
            return encoded.weight();
        }
    };

    /** The same rows as one message, and as several. */
    record Encoded(List<Column> columns, QueryResponse all, List<QueryResponse> batches, int weight) {}

    private Protos() {}

    static Query query(QueryRequest request) {
        List<@Nullable String> params = new ArrayList<>();
        request.getParamsList().forEach(param -> params.add(param.hasText() ? param.getText() : null));
        return new Query(request.getSource(), request.getSql(), params, request.getSettingsMap());
    }

    static Freshness freshness(QueryRequest request) {
        return freshness(request.getStrict(), request.getMaxStaleSeconds());
    }

    static Invocation invocation(SavedQueryRequest request) {
        return new Invocation(
                request.getName(),
                Maps.transformValues(request.getParamsMap(), argument -> List.copyOf(argument.getValuesList())),
                request.getSettingsMap(),
                freshness(request.getStrict(), request.getMaxStaleSeconds()));
    }

    private static Freshness freshness(boolean strict, int maxStaleSeconds) {
        return new Freshness(strict, Duration.ofSeconds(Integer.toUnsignedLong(maxStaleSeconds)));
    }

    static QueryResponse head(Served served, List<Column> columns) {
        return headed(QueryResponse.getDefaultInstance(), served, columns);
    }

    /** Adds the columns and the status. */
    static QueryResponse headed(QueryResponse rows, Served served, List<Column> columns) {
        QueryResponse.Builder response = rows.toBuilder();
        columns.forEach(
                column -> response.addColumnsBuilder().setName(column.name()).setType(column.type()));
        CacheStatus.Builder status = response.getStatusBuilder()
                .setOutcome(CacheStatus.Outcome.valueOf(served.outcome().name()))
                .setStalenessMs(served.stalenessMillis());
        Optional.ofNullable(served.bypass())
                .ifPresent(
                        bypass -> status.setReason(Labels.of(bypass.reason())).setExplanation(bypass.explanation()));
        return response.build();
    }

    static List<ByteString> serialise(Rows rows, int columns) {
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
    static QueryResponse message(List<ByteString> rows) {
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
