package dev.rekindle.cache.rest;

import dev.rekindle.cache.Authenticator;
import dev.rekindle.cache.Reads;
import dev.rekindle.cache.RequestBudget;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.QueryNode;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Routes {@code /v1}. Every path under it needs a token, and every failure is a problem document. */
@Singleton
class RestApi {
    private final Authenticator authenticator;
    private final Reads reads;
    private final RequestBudget budget;
    private final QueryEngine engine;
    private final Map<String, Endpoint> endpoints;

    private record Endpoint(HttpMethod method, BiConsumer<RoutingContext, Exchange> handler) {}

    RestApi(
            Authenticator authenticator,
            Reads reads,
            RequestBudget budget,
            QueryNode node,
            QueryRoute query,
            ExplainRoute explain,
            InvalidateRoute invalidate) {
        this.authenticator = authenticator;
        this.reads = reads;
        this.budget = budget;
        this.engine = node.engine();
        this.endpoints = Map.of(
                "/v1/query", new Endpoint(HttpMethod.POST, query::handle),
                "/v1/explain", new Endpoint(HttpMethod.POST, (routing, exchange) -> explain.handle(exchange)),
                "/v1/invalidate", new Endpoint(HttpMethod.POST, (routing, exchange) -> invalidate.handle(exchange)),
                "/v1/sources", new Endpoint(HttpMethod.GET, (routing, exchange) -> sources(exchange)));
    }

    void install(@Observes Router router) {
        router.route("/v1/*").handler(routing -> {
            Exchange exchange = new Exchange(routing, reads, budget.open());
            exchange.guarded(() -> dispatch(routing, exchange));
        });
    }

    private void dispatch(RoutingContext routing, Exchange exchange) {
        authenticator.check(exchange.request.getHeader("Authorization"));
        Endpoint endpoint = endpoints.get(routing.normalizedPath());
        if (endpoint == null) {
            exchange.problem(404, JsonRequest.invalid("There is no such path. /q/openapi describes the API."));
        } else if (!endpoint.method().equals(exchange.request.method())) {
            exchange.response.headersEndHandler(end ->
                    exchange.response.putHeader("Allow", endpoint.method().name()));
            exchange.problem(405, JsonRequest.invalid("This path takes " + endpoint.method() + "."));
        } else {
            endpoint.handler().accept(routing, exchange);
        }
    }

    private void sources(Exchange exchange) {
        List<JsonObject> sources = engine.sourceNames().stream()
                .map(engine::status)
                .map(status -> new JsonObject()
                        .put("name", status.name())
                        .put("cached", status.lag() != null)
                        .put("lagMs", status.lag() == null ? null : status.lag().toMillis())
                        .put("problem", status.problem())
                        .put("oldRowsWanted", oldRowsWanted(status.name())))
                .toList();
        exchange.json(new JsonObject().put("sources", sources));
    }

    private List<JsonObject> oldRowsWanted(String source) {
        return engine.oldRowsWanted(source).stream()
                .map(wanted -> new JsonObject()
                        .put("table", wanted.table().toString())
                        .put("drops", wanted.drops())
                        .put("fix", wanted.fix()))
                .toList();
    }
}
