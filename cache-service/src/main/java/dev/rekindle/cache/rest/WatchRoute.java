package dev.rekindle.cache.rest;

import dev.rekindle.cache.Ask;
import dev.rekindle.cache.Watches;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;

/** {@code POST /v1/watch}. */
@Singleton
class WatchRoute implements Routes {
    private final Watches watches;

    WatchRoute(Watches watches) {
        this.watches = watches;
    }

    @Override
    public List<Route> routes() {
        return List.of(new Route(HttpMethod.POST, "/v1/watch", this::handle));
    }

    private void handle(Exchange exchange) {
        exchange.when(exchange.body(WatchRoute::parse), json -> {
            Ask ask = Asks.read(json, exchange.request);
            String known = Objects.requireNonNullElse(exchange.request.getHeader("Last-Event-ID"), Asks.etag(json));
            exchange.releaseBudget();
            watches.open(exchange.login(), ask, known, new EventStream(exchange), exchange.cancellation);
        });
    }

    private static JsonRequest parse(Buffer body) {
        Watches.checkRequestSize(body.length());
        return JsonRequest.parse(body, Asks.FIELDS);
    }
}
