package dev.rekindle.cache.rest;

import com.google.common.collect.Lists;
import dev.rekindle.cache.ModelKeeper;
import dev.rekindle.core.Labels;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.QueryNode;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.List;

/** {@code GET /v1/cuboids}: those that this node holds, and those that models declare, for administrators. */
@Singleton
class CuboidsRoute implements Routes {
    private final QueryEngine engine;
    private final ModelKeeper models;

    CuboidsRoute(QueryNode node, ModelKeeper models) {
        this.models = models;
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
        exchange.json(new JsonObject()
                .put("cuboids", cuboids)
                .put("declared", Lists.transform(models.declarations(), JsonObject::mapFrom)));
    }
}
