package dev.rekindle.runtime;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.SourceSpec;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Gives this process its copy of the catalog. */
@Singleton
class CatalogBeans {
    @Produces
    @Singleton
    Definitions definitions(Settings settings) {
        List<Entity<?>> sources = new ArrayList<>();
        settings.sources().keySet().forEach(name -> sources.add(Entity.of(Kinds.SOURCE, name, new SourceSpec(null))));
        Catalog catalog = Catalog.EMPTY.with(0, new Change(sources, List.of()));
        return new Definitions() {
            @Override
            public Catalog current() {
                return catalog;
            }

            @Override
            public Catalog confirmed() {
                return catalog;
            }

            @Override
            public void watch(Consumer<Catalog> watcher) {
                watcher.accept(catalog);
            }

            @Override
            public CompletableFuture<Catalog> change(String actor, Function<Catalog, Change> edit) {
                throw new RekindleException(ErrorCode.UNSUPPORTED, "There is no repository.");
            }
        };
    }
}
