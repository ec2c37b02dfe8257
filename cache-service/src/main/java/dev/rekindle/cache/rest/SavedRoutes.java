package dev.rekindle.cache.rest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.access.Invocation;
import dev.rekindle.cache.Origin;
import dev.rekindle.cache.Reads;
import dev.rekindle.cache.format.Format;
import dev.rekindle.engine.Answer;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
        Origin origin = exchange.origin();
        exchange.when(
                invocation(exchange)
                        .thenCompose(
                                asked -> reads.readDashboard(exchange.login(), asked, warming, exchange.cancellation))
                        .thenCompose(tiles -> document(tiles, warming, origin)),
                parts -> {
                    long length = parts.stream().mapToLong(Buffer::length).sum();
                    exchange.response
                            .putHeader("Content-Type", "application/json")
                            .putHeader("Cache-Control", "private, no-cache")
                            .putHeader("Content-Length", Long.toString(length));
                    QueryRoute.sendAll(exchange.response, parts);
                });
    }

    /** In parts, so that the results' bytes are sent as they are held. */
    private CompletableFuture<List<Buffer>> document(
            Map<String, CompletableFuture<Answer.Whole>> tiles, boolean warming, Origin origin) {
        List<CompletableFuture<List<Buffer>>> entries = new ArrayList<>();
        tiles.forEach((name, pending) -> entries.add(pending.thenCompose(whole -> entry(name, whole, warming))
                .exceptionally(failure -> List.of(new JsonObject()
                        .put("name", name)
                        .put("error", Exchange.problemOf(reads.failed(failure, origin)))
                        .toBuffer()))));
        return CompletableFuture.allOf(entries.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> {
                    List<Buffer> parts = new ArrayList<>();
                    for (CompletableFuture<List<Buffer>> entry : entries) {
                        parts.add(Buffer.buffer(parts.isEmpty() ? "{\"tiles\":[" : ","));
                        parts.addAll(entry.join());
                    }
                    parts.add(Buffer.buffer("]}"));
                    return parts;
                });
    }

    private static CompletableFuture<List<Buffer>> entry(String name, Answer.Whole whole, boolean warming) {
        Buffer head = new JsonObject()
                .put("name", name)
                .put("cacheStatus", CacheHeaders.status(whole.served()))
                .put("stalenessMs", whole.served().stalenessMillis())
                .toBuffer();
        if (warming) {
            return completedFuture(List.of(head));
        }
        Buffer open = head.getBuffer(0, head.length() - 1).appendString(",\"result\":");
        return whole.result().as(Format.JSON).thenApply(body -> List.of(open, body.bytes(), Buffer.buffer("}")));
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
