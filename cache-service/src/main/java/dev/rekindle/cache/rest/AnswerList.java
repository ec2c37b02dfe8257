package dev.rekindle.cache.rest;

import dev.rekindle.cache.format.Format;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.engine.Answer;
import dev.rekindle.engine.Served;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A reply that lists many answers, each with its own status or error. The results' bytes are sent as they are held. */
final class AnswerList {
    private final Exchange exchange;
    private final String field;
    private final List<CompletableFuture<List<Buffer>>> entries = new ArrayList<>();

    AnswerList(Exchange exchange, String field) {
        this.exchange = exchange;
        this.field = field;
    }

    /** Adds an entry that starts with these members. The result is left out if it has the known ETag. */
    void add(JsonObject members, CompletableFuture<Answer.Whole> pending, String known) {
        enter(
                members,
                pending.thenCompose(whole -> whole.result().as(Format.JSON).thenApply(body -> {
                    JsonObject entry = described(members, whole.served()).put("etag", body.etag());
                    if (body.etag().equals(known)) {
                        return List.of(entry.put("notModified", true).toBuffer());
                    }
                    Buffer head = entry.toBuffer();
                    Buffer open = head.getBuffer(0, head.length() - 1).appendString(",\"result\":");
                    return List.of(open, body.bytes(), Buffer.buffer("}"));
                })));
    }

    void addWithoutResult(JsonObject members, CompletableFuture<Answer.Whole> pending) {
        enter(
                members,
                pending.thenApply(
                        whole -> List.of(described(members, whole.served()).toBuffer())));
    }

    /** Ends the exchange once every entry is there. There must be at least one. */
    void send() {
        exchange.when(CompletableFuture.allOf(entries.toArray(CompletableFuture<?>[]::new)), all -> {
            List<Buffer> parts = new ArrayList<>();
            for (CompletableFuture<List<Buffer>> entry : entries) {
                parts.add(Buffer.buffer(parts.isEmpty() ? "{\"" + field + "\":[" : ","));
                parts.addAll(entry.join());
            }
            parts.add(Buffer.buffer("]}"));
            long length = parts.stream().mapToLong(Buffer::length).sum();
            exchange.response
                    .putHeader("Content-Type", "application/json")
                    // Any entry may hold what is never stored.
                    .putHeader("Cache-Control", "no-store")
                    .putHeader("Content-Length", Long.toString(length));
            QueryRoute.sendAll(exchange.response, parts);
        });
    }

    private void enter(JsonObject members, CompletableFuture<List<Buffer>> entry) {
        entries.add(entry.exceptionally(failure -> List.of(members.copy()
                .put("error", Exchange.problemOf(exchange.report(failure)))
                .toBuffer())));
    }

    private static JsonObject described(JsonObject members, Served served) {
        JsonObject entry = members.copy()
                .put("cacheStatus", CacheHeaders.status(served))
                .put("stalenessMs", served.stalenessMillis());
        Cacheability.Bypass bypass = served.bypass();
        return bypass == null ? entry : entry.put("explanation", bypass.explanation());
    }
}
