package dev.rekindle.cache.rest;

import dev.rekindle.access.Invocation;
import dev.rekindle.cache.Ask;
import dev.rekindle.core.query.Freshness;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Optional;

/** Reads the object that stands for free SQL or a saved query in a batch or a watch. */
final class Asks {
    static final List<String> FIELDS = List.of("source", "sql", "query", "params", "settings", "consistency", "etag");

    private Asks() {}

    static Ask read(JsonRequest json, HttpServerRequest request) {
        Freshness freshness = CacheHeaders.freshness(request, json.isStrict());
        Optional<String> saved = json.text("query");
        if (saved.isEmpty()) {
            return new Ask.Free(json.query(json.requiredText("source")), freshness);
        }
        if (json.text("source").isPresent() || json.text("sql").isPresent()) {
            throw JsonRequest.invalid("Give either \"query\", or \"source\" and \"sql\".");
        }
        return new Ask.Saved(new Invocation(saved.get(), json.namedParams(), json.settings(), freshness));
    }

    /** Of the result that the caller has, or empty. */
    static String etag(JsonRequest json) {
        return json.text("etag").orElse("");
    }
}
