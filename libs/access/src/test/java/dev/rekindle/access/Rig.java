package dev.rekindle.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.access.identity.Users;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Checks;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Fault;
import dev.rekindle.catalog.document.Document;
import dev.rekindle.catalog.document.Documents;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A catalog with the sources {@code shop} and {@code other}, written as one definition on each line. */
final class Rig {
    static final String OPEN =
            "{kind: Grant, name: open, on: Source/shop, to: {groups: everyone}, access: read-only}\n";

    private Catalog catalog = Catalog.EMPTY;

    Rig(String lines) {
        String sources = """
                {kind: Source, name: shop, url: "postgresql://app@localhost/shop"}
                {kind: Source, name: other, url: "postgresql://app@localhost/other"}
                """;
        catalog = catalog.with(1, new Change(entities(sources), List.of()));
        apply(lines);
    }

    static List<Entity<?>> entities(String lines) {
        List<Fault> faults = new ArrayList<>();
        List<Entity<?>> entities = new ArrayList<>();
        for (Document document :
                Documents.read("", lines.strip().replace("\n{", "\n---\n{").getBytes(UTF_8), faults)) {
            document.head(faults)
                    .flatMap(head -> document.entity(head.kind(), head.name(), 1, faults))
                    .ifPresent(entities::add);
        }
        assertThat(faults).isEmpty();
        return entities;
    }

    void apply(String lines) {
        assertThat(faults(lines)).isEmpty();
        catalog = catalog.with(catalog.revision() + 1, new Change(entities(lines), List.of()));
    }

    List<Fault> faults(String lines) {
        Change change = new Change(entities(lines), List.of());
        return Checks.of(catalog, change, catalog.with(catalog.revision() + 1, change), any -> true, Set.of());
    }

    void delete(String kind, String name) {
        catalog = catalog.with(catalog.revision() + 1, Change.delete(new EntityId(kind, name)));
    }

    Catalog catalog() {
        return catalog;
    }

    Caller admin() {
        return Caller.of(Login.ADMIN, catalog);
    }

    Caller as(String user) {
        return Caller.of(current -> Users.find(current, user).orElseThrow(), catalog);
    }

    /** One whom the catalog does not hold. */
    Caller visitor(List<String> groups, Map<String, List<String>> attributes) {
        return Caller.of(current -> new Principal("visitor", false, groups, attributes), catalog);
    }

    Entity<?> entity(String kind, String name) {
        return catalog.find(new EntityId(kind, name)).orElseThrow();
    }

    static Request request(Caller caller, Map<String, String> settings) {
        return caller.permit(new Query("shop", "select 1", List.of(), settings), Freshness.BOUNDED);
    }

    static void assertRefused(ErrorCode code, String message, Runnable attempt) {
        assertThatThrownBy(attempt::run).isInstanceOfSatisfying(RekindleException.class, refusal -> {
            assertThat(refusal.code()).isEqualTo(code);
            assertThat(refusal.getMessage()).contains(message);
        });
    }
}
