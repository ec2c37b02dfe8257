package dev.rekindle.cache.rest;

import dev.rekindle.cache.Ask;
import dev.rekindle.cache.Reads;
import dev.rekindle.engine.Answer;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code POST /v1/batch}. */
@Singleton
class BatchRoute implements Routes {
    private final Reads reads;

    private record Item(Ask ask, String etag) {}

    BatchRoute(Reads reads) {
        this.reads = reads;
    }

    @Override
    public List<Route> routes() {
        return List.of(new Route(HttpMethod.POST, "/v1/batch", this::handle));
    }

    private void handle(Exchange exchange) {
        exchange.when(exchange.body(body -> parse(body, exchange.request)), items -> {
            List<CompletableFuture<Answer.Whole>> answers = reads.readBatch(
                    exchange.login(), items.stream().map(Item::ask).toList(), exchange.cancellation);
            AnswerList list = new AnswerList(exchange, "results");
            for (int i = 0; i < items.size(); i++) {
                list.add(new JsonObject(), answers.get(i), items.get(i).etag());
            }
            list.send();
        });
    }

    private static List<Item> parse(Buffer body, HttpServerRequest request) {
        return JsonRequest.parse(body, List.of("queries"))
                .each("queries", Asks.FIELDS, json -> new Item(Asks.read(json, request), Asks.etag(json)));
    }
}
