package dev.rekindle.cache.rest;

import dev.rekindle.cache.Authenticator;
import dev.rekindle.cache.Reads;
import dev.rekindle.cache.RequestBudget;
import io.quarkus.arc.All;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Routes {@code /v1}. Every path under it needs a login, and every failure is a problem document. */
@Singleton
class RestApi {
    private final Authenticator authenticator;
    private final Reads reads;
    private final RequestBudget budget;
    private final Map<String, Map<HttpMethod, Consumer<Exchange>>> paths = new TreeMap<>();

    RestApi(Authenticator authenticator, Reads reads, RequestBudget budget, @All List<Routes> parts) {
        this.authenticator = authenticator;
        this.reads = reads;
        this.budget = budget;
        parts.stream()
                .flatMap(part -> part.routes().stream())
                .forEach(route -> paths.computeIfAbsent(route.path(), path -> new LinkedHashMap<>())
                        .put(route.method(), route.handler()));
    }

    void install(@Observes Router router) {
        // The router tries each in turn, and the hit path should not wait for the others.
        paths.forEach((path, methods) -> router.route(path.replaceAll("\\{(\\w+)}", ":$1"))
                .order(path.equals(QueryRoute.PATH) ? 0 : 1)
                .handler(routing -> serve(routing, exchange -> dispatch(methods, exchange))));
        router.route("/v1/*")
                .order(2)
                .handler(routing -> serve(
                        routing,
                        exchange -> exchange.problem(
                                404, JsonRequest.invalid("There is no such path. /q/openapi describes the API."))));
    }

    private void serve(RoutingContext routing, Consumer<Exchange> handler) {
        Exchange exchange = new Exchange(routing, reads, budget.open());
        exchange.guarded(() ->
                exchange.when(authenticator.login(exchange.request.getHeader("Authorization")), login -> {
                    exchange.admit(login, authenticator.caller(login));
                    handler.accept(exchange);
                }));
    }

    private static void dispatch(Map<HttpMethod, Consumer<Exchange>> methods, Exchange exchange) {
        Consumer<Exchange> handler = methods.get(exchange.request.method());
        if (handler != null) {
            handler.accept(exchange);
            return;
        }
        String allowed = methods.keySet().stream().map(HttpMethod::name).collect(Collectors.joining(", "));
        exchange.response.headersEndHandler(end -> exchange.response.putHeader("Allow", allowed));
        exchange.problem(405, JsonRequest.invalid("This path takes " + allowed + "."));
    }
}
