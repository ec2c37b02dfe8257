package dev.rekindle.cache.grpc;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rekindle.access.Invocation;
import dev.rekindle.access.ModelRead;
import dev.rekindle.catalog.kinds.Selection;
import dev.rekindle.core.Labels;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.engine.Served;
import dev.rekindle.v1.CacheStatus;
import dev.rekindle.v1.ModelRequest;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.QueryResponse;
import dev.rekindle.v1.SavedQueryRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts between the query path's types and the messages. */
final class Protos {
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

    static ModelRead modelRead(ModelRequest request) {
        List<Selection.Filter> filters = Lists.transform(
                request.getFiltersList(),
                filter -> new Selection.Filter(
                        filter.getName(),
                        filter.getOperator().isEmpty() ? "in" : filter.getOperator(),
                        filter.getValuesList()));
        return new ModelRead(
                request.getName(),
                new Selection(
                        request.getDimensionsList(),
                        request.getMeasuresList(),
                        filters,
                        request.getOrderList(),
                        Integer.toUnsignedLong(request.getLimit())),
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
}
