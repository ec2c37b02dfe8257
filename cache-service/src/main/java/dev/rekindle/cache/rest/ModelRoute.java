package dev.rekindle.cache.rest;

import dev.rekindle.access.ModelRead;
import dev.rekindle.cache.Reads;
import dev.rekindle.catalog.kinds.Selection;
import io.vertx.core.http.HttpMethod;
import jakarta.inject.Singleton;
import java.util.List;

/** {@code POST /v1/models/{name}}: queries a model by its dimensions and measures. */
@Singleton
class ModelRoute implements Routes {
    private static final List<String> FIELDS =
            List.of("dimensions", "measures", "filters", "order", "limit", "settings", "consistency");
    private static final List<String> FILTER_FIELDS = List.of("name", "operator", "values");

    private final Reads reads;

    ModelRoute(Reads reads) {
        this.reads = reads;
    }

    @Override
    public List<Route> routes() {
        return List.of(new Route(HttpMethod.POST, "/v1/models/{name}", this::query));
    }

    private void query(Exchange exchange) {
        String name = exchange.segment("name");
        QueryRoute.answer(
                exchange,
                () -> exchange.body(body -> {
                            JsonRequest json = JsonRequest.parse(body, FIELDS);
                            return new ModelRead(
                                    name,
                                    selection(json),
                                    json.settings(),
                                    CacheHeaders.freshness(exchange.request, json.isStrict()));
                        })
                        .thenCompose(asked -> reads.readModel(exchange.login(), asked, exchange.cancellation)));
    }

    private static Selection selection(JsonRequest json) {
        return new Selection(
                json.texts("dimensions").orElse(List.of()),
                json.texts("measures").orElse(List.of()),
                json.has("filters") ? json.each("filters", FILTER_FIELDS, ModelRoute::filter) : List.of(),
                json.texts("order").orElse(List.of()),
                json.count("limit"));
    }

    private static Selection.Filter filter(JsonRequest json) {
        return new Selection.Filter(
                json.requiredText("name"), json.text("operator").orElse("in"), json.scalars("values"));
    }
}
