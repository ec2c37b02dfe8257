package dev.rekindle.cache.rest;

import dev.rekindle.catalog.history.History;
import dev.rekindle.catalog.jobs.Runs;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.Threads;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.QueryNode;
import io.vertx.core.http.HttpMethod;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.Executor;

/** {@code POST /v1/warm}: asks for a run that warms a source's known queries. */
@Singleton
class WarmRoute implements Routes {
    private static final List<String> FIELDS = List.of("source");

    private final Executor thread = Threads.timer("warm");
    private final QueryEngine engine;
    private final Runs runs;

    WarmRoute(QueryNode node, Database database) {
        this.engine = node.engine();
        this.runs = new Runs(database);
    }

    @Override
    public List<Route> routes() {
        return List.of(new Route(HttpMethod.POST, "/v1/warm", this::handle));
    }

    private void handle(Exchange exchange) {
        exchange.caller().requireAdministrator();
        String actor = exchange.caller().principal().name();
        exchange.when(
                exchange.body(body -> JsonRequest.parse(body, FIELDS))
                        .thenApply(request ->
                                engine.tracked(request.requiredText("source")).name())
                        .thenApplyAsync(
                                source -> RunRoutes.json(runs.request(History.WARMING_JOB, source, actor)), thread),
                exchange::json);
    }
}
