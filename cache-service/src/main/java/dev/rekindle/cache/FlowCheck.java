package dev.rekindle.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.apply.Author;
import dev.rekindle.catalog.apply.SourceCheck;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.flows.Dependencies;
import dev.rekindle.runtime.FlowHome;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Refuses a flow that would close a cycle. Its tables need not be there yet, so no source is asked. */
@Singleton
class FlowCheck implements SourceCheck {
    private final Executor thread = Threads.timer("flow-checks");
    private final LoadingCache<Catalog, Dependencies> known;

    FlowCheck(FlowHome home) {
        known = Caffeine.newBuilder()
                .maximumSize(1)
                .expireAfterAccess(Duration.ofMinutes(1))
                .build(catalog -> new Dependencies(home, catalog));
    }

    @Override
    public boolean covers(Kind<?> kind) {
        return kind.equals(Kinds.FLOW);
    }

    @Override
    public CompletableFuture<?> check(Entity<?> entity, Catalog proposed, Author author) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        known.get(proposed).requireNoCycle(entity.name());
                    } catch (RekindleException e) {
                        throw new InvalidFieldException("sql", e.getMessage());
                    }
                },
                thread);
    }
}
