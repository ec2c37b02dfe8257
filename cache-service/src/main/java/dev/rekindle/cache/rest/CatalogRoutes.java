package dev.rekindle.cache.rest;

import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableMap;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Fault;
import dev.rekindle.catalog.apply.Applied;
import dev.rekindle.catalog.apply.Editor;
import dev.rekindle.catalog.apply.SourceCheck;
import dev.rekindle.catalog.apply.Submission;
import dev.rekindle.catalog.repository.StoredDefinitions;
import dev.rekindle.core.Labels;
import dev.rekindle.core.Threads;
import io.quarkus.arc.All;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The writing half of the entity API: {@code /v1/apply}, and {@code PUT} and {@code DELETE} under {@code /v1/catalog}. */
@Singleton
class CatalogRoutes implements Routes {
    /** A JSON object that has each file's content, in base 64, under its name. */
    private static final String FILES = "application/vnd.rekindle.files+json";

    private static final int MAX_FILE_NAME = 512;

    private final StoredDefinitions definitions;
    private final Editor editor;
    /** One at a time, since a parsed body is many times its size. */
    private final Executor parser = Executors.newSingleThreadExecutor(Threads.named("documents"));

    CatalogRoutes(StoredDefinitions definitions, @All List<SourceCheck> checks) {
        this.definitions = definitions;
        this.editor = new Editor(definitions, checks);
    }

    @Override
    public List<Route> routes() {
        return List.of(
                new Route(HttpMethod.POST, "/v1/apply", this::apply),
                new Route(HttpMethod.PUT, CatalogRequest.ENTITY, this::put),
                new Route(HttpMethod.DELETE, CatalogRequest.ENTITY, this::delete),
                new Route(HttpMethod.POST, "/v1/purge-catalog", this::purge));
    }

    private void apply(Exchange exchange) {
        CatalogRequest request = new CatalogRequest(exchange, "dryRun");
        if (exchange.request.headers().contains("If-Match")
                || exchange.request.headers().contains("If-None-Match")) {
            throw JsonRequest.invalid("An apply takes no If-Match or If-None-Match. Give each document its version.");
        }
        Editor.Request edit = request.edit();
        boolean several =
                String.valueOf(exchange.request.getHeader("Content-Type")).startsWith(FILES);
        exchange.when(
                exchange.body(Buffer::getBytes)
                        .thenApplyAsync(body -> Submission.of(several ? files(body) : Map.of("", body)), parser)
                        .thenCompose(submission -> editor.apply(edit, submission))
                        .thenApplyAsync(results -> request.encode(ImmutableMap.of(
                                "dryRun", edit.dryRun(),
                                "results",
                                        results.stream()
                                                .map(CatalogRoutes::shown)
                                                .toList()))),
                request::send);
    }

    private void put(Exchange exchange) {
        CatalogRequest request = new CatalogRequest(exchange, "dryRun");
        EntityId id = request.id();
        Editor.Request edit = request.edit();
        exchange.when(
                exchange.body(Buffer::getBytes)
                        .thenApplyAsync(body -> Submission.of(id, body), parser)
                        .thenCompose(submission -> editor.apply(edit, submission)),
                results -> {
                    Applied result = results.get(0);
                    if (!edit.dryRun()) {
                        exchange.response.setStatusCode(result.action() == Applied.Action.CREATED ? 201 : 200);
                        exchange.response.putHeader("ETag", CatalogRequest.tag(result.version()));
                    }
                    request.send(request.encode(shown(result)));
                });
    }

    private void delete(Exchange exchange) {
        CatalogRequest request = new CatalogRequest(exchange, "dryRun", "draft");
        exchange.when(
                editor.delete(request.edit(), request.id(), request.parameters.flag("draft")),
                done -> exchange.response.setStatusCode(204).end());
    }

    private void purge(Exchange exchange) {
        exchange.caller().requireAdministrator();
        exchange.when(
                definitions.purge(exchange.caller().principal().name()),
                done -> exchange.response.setStatusCode(204).end());
    }

    private static Map<String, byte[]> files(byte[] body) {
        Map<String, byte[]> files = new LinkedHashMap<>();
        try {
            JsonObject named = new JsonObject(Buffer.buffer(body));
            for (String name : named.fieldNames()) {
                Preconditions.checkArgument(name.length() <= MAX_FILE_NAME);
                files.put(name, Base64.getDecoder().decode((String) named.getValue(name)));
            }
        } catch (RuntimeException e) {
            throw JsonRequest.invalid("The body must be a JSON object that has each file's content in base 64, under"
                    + " a name of up to " + MAX_FILE_NAME + " characters.");
        }
        return files;
    }

    private static Map<String, Object> shown(Applied result) {
        Map<String, Object> shown = new LinkedHashMap<>();
        shown.put("kind", result.id().kind());
        shown.put("name", result.id().name());
        shown.put("action", Labels.of(result.action()));
        shown.put("version", result.version());
        if (result.draft()) {
            shown.put("draft", true);
            shown.put("faults", result.faults().stream().map(Fault::toString).toList());
        }
        return shown;
    }
}
