package dev.rekindle.cache.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import dev.rekindle.access.Caller;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.apply.Drafts;
import dev.rekindle.catalog.apply.Editor;
import dev.rekindle.catalog.document.Printer;
import dev.rekindle.catalog.document.YamlText;
import dev.rekindle.catalog.repository.Draft;
import dev.rekindle.catalog.repository.Snapshot;
import dev.rekindle.catalog.repository.StoredDefinitions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import jakarta.inject.Singleton;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reading half of the entity API. What a caller may not read is not there for them. */
@Singleton
class CatalogListing implements Routes {
    private static final int PAGE = 500;
    private static final int MAX_PAGE = 5_000;

    private final StoredDefinitions definitions;

    private record Item(String name, long version, Supplier<Map<String, @Nullable Object>> document) {
        static Item of(Entity<?> entity) {
            return new Item(entity.name(), entity.version(), () -> Printer.shown(entity));
        }

        static Item of(Draft draft) {
            return new Item(draft.id().name(), draft.version(), () -> Drafts.shown(draft));
        }
    }

    private record Page(Buffer body, @Nullable String next) {}

    CatalogListing(StoredDefinitions definitions) {
        this.definitions = definitions;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                new Route(HttpMethod.GET, "/v1/catalog/{kind}", this::list),
                new Route(HttpMethod.GET, CatalogRequest.ENTITY, this::get));
    }

    private void get(Exchange exchange) {
        CatalogRequest request = new CatalogRequest(exchange, "draft");
        EntityId id = request.id();
        Caller caller = exchange.caller();
        Snapshot snapshot = definitions.snapshot();
        boolean draft = request.parameters.flag("draft");
        Optional<Item> found = draft
                ? Optional.ofNullable(snapshot.drafts().get(id))
                        .filter(saved -> maySee(caller, saved))
                        .map(Item::of)
                : caller.catalog().find(id).filter(caller::mayRead).map(Item::of);
        Item item = found.orElseThrow(() -> Editor.notFound(id, draft));
        exchange.response.putHeader("ETag", CatalogRequest.tag(item.version()));
        if (request.names("If-None-Match", item.version())) {
            exchange.response.setStatusCode(304).end();
        } else {
            exchange.when(
                    CompletableFuture.supplyAsync(
                            () -> request.encode(item.document().get())),
                    request::send);
        }
    }

    private void list(Exchange exchange) {
        CatalogRequest request = new CatalogRequest(exchange, "draft", "after", "limit");
        Kind<?> kind = request.kind();
        Caller caller = exchange.caller();
        Snapshot snapshot = definitions.snapshot();
        String after = request.parameters.text("after").orElse("");
        int limit = request.parameters.limit(PAGE, MAX_PAGE);
        boolean drafts = request.parameters.flag("draft");
        Stream<Item> items = drafts
                ? snapshot.drafts().values().stream()
                        .filter(draft -> draft.id().kind().equals(kind.name()) && maySee(caller, draft))
                        .map(Item::of)
                : caller.catalog().all(kind).stream().filter(caller::mayRead).map(Item::of);
        exchange.when(CompletableFuture.supplyAsync(() -> page(request, items, after, limit)), page -> {
            if (page.next() != null) {
                exchange.response.putHeader(
                        "Link",
                        "</v1/catalog/%s?draft=%s&limit=%d&after=%s>; rel=\"next\""
                                .formatted(kind.name(), drafts, limit, URLEncoder.encode(page.next(), UTF_8)));
            }
            request.send(page.body());
        });
    }

    private static Page page(CatalogRequest request, Stream<Item> items, String after, int limit) {
        List<Item> first = items.filter(item -> item.name().compareTo(after) > 0)
                .collect(Comparators.least(limit + 1, Comparator.comparing(Item::name)));
        String next = first.size() > limit ? first.get(limit - 1).name() : null;
        List<?> documents =
                first.stream().limit(limit).map(item -> item.document().get()).toList();
        return new Page(
                request.wantsYaml()
                        ? Buffer.buffer(YamlText.write(documents))
                        : request.encode(
                                next == null
                                        ? Map.of("items", documents)
                                        : ImmutableMap.of("items", documents, "next", next)),
                next);
    }

    private static boolean maySee(Caller caller, Draft draft) {
        return CatalogRequest.author(caller).mayDraft(Drafts.head(draft), caller.catalog());
    }
}
