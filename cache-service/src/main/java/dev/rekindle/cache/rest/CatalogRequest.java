package dev.rekindle.cache.rest;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.rekindle.access.Caller;
import dev.rekindle.access.Login;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.apply.Author;
import dev.rekindle.catalog.apply.Editor;
import dev.rekindle.catalog.apply.Precondition;
import dev.rekindle.catalog.document.JsonText;
import dev.rekindle.catalog.document.YamlText;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Freshness;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Set;

/** What the path, parameters and headers of a request to the entity API say. */
final class CatalogRequest {
    static final String ENTITY = "/v1/catalog/{kind}/{name}";

    final Parameters parameters;
    private final Exchange exchange;
    private final boolean yaml;

    CatalogRequest(Exchange exchange, String... parameters) {
        this.exchange = exchange;
        this.parameters = new Parameters(exchange, parameters);
        this.yaml = exchange.routing.parsedHeaders().accept().stream()
                .filter(type -> type.weight() > 0)
                .map(type -> Ascii.toLowerCase(type.value()))
                .filter(type -> type.contains("yaml") || type.contains("json"))
                .findFirst()
                .filter(type -> type.contains("yaml"))
                .isPresent();
    }

    static String tag(long version) {
        return "\"" + version + "\"";
    }

    static Author author(Caller caller) {
        return new Author(
                caller.principal().administrator(),
                caller::mayRead,
                caller::mayWrite,
                caller::mayQuery,
                query -> caller.permit(query, Freshness.BOUNDED));
    }

    Kind<?> kind() {
        return Kinds.named(exchange.segment("kind"))
                .orElseThrow(() -> new RekindleException(
                        ErrorCode.NOT_FOUND, "There is no such kind. The kinds are: " + Kinds.names() + "."));
    }

    EntityId id() {
        return kind().id(exchange.segment("name"));
    }

    Editor.Request edit() {
        Login login = exchange.login();
        boolean conditional = exchange.request.headers().contains("If-Match");
        Precondition precondition = version -> version == null
                ? !conditional
                : (!conditional || names("If-Match", version)) && !names("If-None-Match", version);
        return new Editor.Request(
                exchange.caller().principal().name(),
                latest -> author(Caller.of(login, latest)),
                precondition,
                parameters.flag("dryRun"));
    }

    /** Whether the header has the version's tag, or {@code *}. A bare number is taken for its tag. */
    boolean names(String header, long version) {
        Set<String> spellings = Set.of("*", tag(version), "W/" + tag(version), Long.toString(version));
        return exchange.request.headers().getAll(header).stream()
                .flatMap(Splitter.on(',').trimResults()::splitToStream)
                .anyMatch(spellings::contains);
    }

    boolean wantsYaml() {
        return yaml;
    }

    Buffer encode(Object document) {
        return Buffer.buffer(yaml ? YamlText.write(List.of(document)) : JsonText.write(document));
    }

    void send(Buffer body) {
        exchange.response
                .putHeader("Content-Type", yaml ? "application/yaml" : "application/json")
                .putHeader("Cache-Control", "private, no-cache")
                .putHeader("Vary", "Accept")
                .end(body);
    }
}
