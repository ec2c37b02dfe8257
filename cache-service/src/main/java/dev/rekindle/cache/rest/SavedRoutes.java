package dev.rekindle.cache.rest;

import dev.rekindle.access.Invocation;
import dev.rekindle.cache.Reads;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs saved queries and dashboards by name. */
@Singleton
class SavedRoutes implements Routes {
    private static final List<String> FIELDS = List.of("params", "settings", "consistency");

    private final Reads reads;

    SavedRoutes(Reads reads) {
        this.reads = reads;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                new Route(HttpMethod.POST, "/v1/queries/{name}", this::query),
                new Route(HttpMethod.POST, "/v1/dashboards/{name}", exchange -> dashboard(exchange, false)),
                new Route(HttpMethod.POST, "/v1/dashboards/{name}/warm", exchange -> dashboard(exchange, true)),
                new Route(HttpMethod.POST, "/v1/dashboards/{name}/tiles/{tile}", this::tile));
    }

    private void query(Exchange exchange) {
        QueryRoute.answer(
                exchange,
                () -> invocation(exchange)
                        .thenCompose(asked -> reads.readSaved(exchange.login(), asked, exchange.cancellation)));
    }

    private void tile(Exchange exchange) {
        String tile = exchange.segment("tile");
        QueryRoute.answer(
                exchange,
                () -> invocation(exchange)
                        .thenCompose(asked -> reads.readTile(exchange.login(), asked, tile, exchange.cancellation)));
    }

    private void dashboard(Exchange exchange, boolean warming) {
        exchange.when(
                invocation(exchange)
                        .thenCompose(
                                asked -> reads.readDashboard(exchange.login(), asked, warming, exchange.cancellation)),
                tiles -> {
                    AnswerList list = new AnswerList(exchange, "tiles");
                    tiles.forEach((name, pending) -> {
                        JsonObject named = new JsonObject().put("name", name);
                        if (warming) {
                            list.addWithoutResult(named, pending);
                        } else {
                            list.add(named, pending, "");
                        }
                    });
                    list.send();
                });
    }

    private static CompletableFuture<Invocation> invocation(Exchange exchange) {
        String name = exchange.segment("name");
        return exchange.body(body -> {
            JsonRequest json = JsonRequest.parse(body.length() == 0 ? Buffer.buffer("{}") : body, FIELDS);
            return new Invocation(
                    name,
                    json.namedParams(),
                    json.settings(),
                    CacheHeaders.freshness(exchange.request, json.isStrict()));
        });
    }
}
