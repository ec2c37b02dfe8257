package dev.rekindle.cache.rest;

import dev.rekindle.access.Caller;
import dev.rekindle.access.identity.ApiTokens;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.document.Scalars;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Token;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** {@code /v1/tokens}. Only administrators make tokens, so nobody can use one to outlive their own credential. */
@Singleton
class TokenRoutes implements Routes {
    private static final List<String> FIELDS = List.of("user", "users", "expiresIn", "description");
    private static final int MAX_BATCH = 100_000;

    private final ApiTokens tokens;

    TokenRoutes(Definitions definitions) {
        this.tokens = new ApiTokens(definitions, Clock.systemUTC());
    }

    @Override
    public List<Route> routes() {
        return List.of(
                new Route(HttpMethod.POST, "/v1/tokens", this::create),
                new Route(HttpMethod.GET, "/v1/tokens", TokenRoutes::list),
                new Route(HttpMethod.DELETE, "/v1/tokens/{name}", this::revoke));
    }

    private void create(Exchange exchange) {
        exchange.caller().requireAdministrator();
        String actor = exchange.caller().principal().name();
        exchange.when(
                exchange.body(body -> JsonRequest.parse(body, FIELDS)).thenCompose(request -> issue(actor, request)),
                body -> send(exchange, body));
    }

    private CompletableFuture<Buffer> issue(String actor, JsonRequest request) {
        Optional<List<String>> batch = request.texts("users");
        if (batch.isPresent() && request.text("user").isPresent()) {
            throw JsonRequest.invalid("Give \"user\" or \"users\", not both.");
        }
        List<String> users = batch.orElseGet(() -> List.of(request.requiredText("user")));
        if (users.isEmpty() || users.size() > MAX_BATCH) {
            throw JsonRequest.invalid("The field \"users\" must have 1 to " + MAX_BATCH + " names.");
        }
        Duration life = request.text("expiresIn").map(TokenRoutes::life).orElse(ApiTokens.DEFAULT_LIFE);
        return tokens.issue(actor, users, life, request.text("description").orElse(null))
                .thenApplyAsync(issued -> batch.isPresent()
                        ? listed(issued.stream().map(TokenRoutes::json))
                        : json(issued.get(0)).toBuffer());
    }

    private static void list(Exchange exchange) {
        Caller caller = exchange.caller();
        String user = exchange.request.getParam("user");
        exchange.when(
                CompletableFuture.supplyAsync(() -> listed(caller.catalog().all(Kinds.TOKEN).stream()
                        .filter(token -> ApiTokens.isVisible(token, caller.principal()))
                        .filter(token ->
                                user == null || user.equals(token.spec().user()))
                        .sorted(Comparator.comparing(Entity::name))
                        .map(TokenRoutes::json))),
                body -> send(exchange, body));
    }

    private void revoke(Exchange exchange) {
        Caller caller = exchange.caller();
        exchange.when(
                tokens.revoke(caller.principal(), exchange.segment("name")),
                done -> exchange.response.setStatusCode(204).end());
    }

    private static Duration life(String text) {
        try {
            return Scalars.duration(text);
        } catch (IllegalArgumentException e) {
            throw JsonRequest.invalid("The field \"expiresIn\" must be a duration such as 12h or 90d.");
        }
    }

    private static JsonObject json(ApiTokens.Issued issued) {
        return new JsonObject()
                .put("name", issued.name())
                .put("user", issued.user())
                .put("token", issued.token())
                .put("expiresAt", issued.expiresAt().toString());
    }

    private static JsonObject json(Entity<Token> token) {
        return new JsonObject()
                .put("name", token.name())
                .put("user", token.spec().user())
                .put("description", token.description())
                .put("expiresAt", token.spec().expiresAt().toString());
    }

    private static Buffer listed(Stream<JsonObject> tokens) {
        return new JsonObject().put("tokens", new JsonArray(tokens.toList())).toBuffer();
    }

    private static void send(Exchange exchange, Buffer body) {
        exchange.response
                .putHeader("Content-Type", "application/json")
                .putHeader("Cache-Control", "no-store")
                .end(body);
    }
}
