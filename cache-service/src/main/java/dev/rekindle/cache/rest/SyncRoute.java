package dev.rekindle.cache.rest;

import dev.rekindle.access.identity.DirectorySync;
import dev.rekindle.catalog.Definitions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.List;

/** {@code POST /v1/providers/{name}/sync}: reads a directory now, rather than at its next scheduled time. */
@Singleton
class SyncRoute implements Routes {
    private final DirectorySync sync;

    SyncRoute(Definitions definitions) {
        this.sync = new DirectorySync(definitions);
    }

    @Override
    public List<Route> routes() {
        return List.of(new Route(HttpMethod.POST, "/v1/providers/{name}/sync", this::handle));
    }

    private void handle(Exchange exchange) {
        exchange.caller().requireAdministrator();
        exchange.when(
                sync.run(exchange.segment("name")),
                outcome -> exchange.json(new JsonObject()
                        .put("users", outcome.users())
                        .put("groups", outcome.groups())
                        .put("skipped", outcome.skipped())
                        .put("written", outcome.written())
                        .put("deleted", outcome.deleted())));
    }
}
