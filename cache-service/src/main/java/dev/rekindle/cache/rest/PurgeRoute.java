package dev.rekindle.cache.rest;

import dev.rekindle.cache.Purges;
import dev.rekindle.core.event.Event;
import io.vertx.core.http.HttpMethod;
import jakarta.inject.Singleton;
import java.util.List;

/** {@code POST /v1/purge}: removes tables' data from every cache and topic. */
@Singleton
class PurgeRoute implements Routes {
    private static final List<String> FIELDS = List.of("source", "tables");

    private final Purges purges;

    PurgeRoute(Purges purges) {
        this.purges = purges;
    }

    @Override
    public List<Route> routes() {
        return List.of(new Route(HttpMethod.POST, "/v1/purge", this::handle));
    }

    private void handle(Exchange exchange) {
        exchange.caller().requireAdministrator();
        String actor = exchange.caller().principal().name();
        exchange.when(
                exchange.body(body -> JsonRequest.parse(body, FIELDS))
                        .thenCompose(request -> purges.purge(actor, request.requiredText("source"), tables(request))),
                done -> exchange.response.setStatusCode(204).end());
    }

    private static List<String> tables(JsonRequest request) {
        return request.texts("tables")
                .filter(Event.Announcement::areTableNames)
                .orElseThrow(() ->
                        JsonRequest.invalid("The field \"tables\" must be " + Event.Announcement.TABLE_NAMES + "."));
    }
}
