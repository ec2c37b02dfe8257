package dev.rekindle.cache.rest;

import dev.rekindle.core.Labels;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.QueryNode;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.List;

/** {@code GET /v1/cuboids}: those that this node holds, for administrators. */
@Singleton
class CuboidsRoute implements Routes {
    private final QueryEngine engine;

    CuboidsRoute(QueryNode node) {
        engine = node.engine();
    }

    @Override
    public List<Route> routes() {
        return List.of(new Route(HttpMethod.GET, "/v1/cuboids", this::list));
    }

    private void list(Exchange exchange) {
        exchange.caller().requireAdministrator();
        List<JsonObject> cuboids = engine.cuboids().stream()
                .map(cuboid -> JsonObject.mapFrom(cuboid).put("state", Labels.of(cuboid.state())))
                .toList();
        exchange.json(new JsonObject().put("cuboids", cuboids));
    }
}
