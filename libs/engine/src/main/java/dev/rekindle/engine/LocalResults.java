package dev.rekindle.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.ResultStore;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Result;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * This node's copies of results, in front of the cluster's. Only a fill that ran under its footprint gets here. Whether
 * a copy may be served is the ledger's to say.
 */
final class LocalResults {
    private final Cache<CacheKey, HeldResult> copies;
    private final ResultStore store;
    private final Map<FillToken, CompletableFuture<Optional<Result>>> fetching = new ConcurrentHashMap<>();

    LocalResults(long memory, ResultStore store) {
        this.store = store;
        this.copies = Caffeine.newBuilder()
                .maximumWeight(memory)
                .weigher((CacheKey key, HeldResult held) -> held.weight())
                .executor(Runnable::run)
                .build();
    }

    /** Wraps a result without keeping it. */
    HeldResult hold(CacheKey key, FillToken token, Result result) {
        return new HeldResult(token, result, grown -> copies.asMap().replace(key, grown, grown));
    }

    void keep(CacheKey key, HeldResult held) {
        copies.put(key, held);
    }

    @Nullable
    HeldResult copy(CacheKey key) {
        return copies.getIfPresent(key);
    }

    void forget(CacheKey key, FillToken token) {
        copies.asMap().computeIfPresent(key, (unused, held) -> held.token().equals(token) ? null : held);
    }

    void forgetAll(Predicate<FillToken> chosen) {
        copies.asMap().values().removeIf(held -> chosen.test(held.token()));
    }

    /** The cluster's latest result for the key, if its token is wanted. Many callers share one fetch. */
    CompletableFuture<Optional<HeldResult>> latest(CacheKey key, Predicate<FillToken> wanted) {
        return store.latest(key)
                .thenCompose(latest -> latest.filter(wanted)
                        .map(token -> fetch(key, token))
                        .orElse(completedFuture(Optional.empty())));
    }

    private CompletableFuture<Optional<HeldResult>> fetch(CacheKey key, FillToken token) {
        HeldResult copy = copy(key);
        if (copy != null && copy.token().equals(token)) {
            return completedFuture(Optional.of(copy));
        }
        return fetching.computeIfAbsent(token, store::result)
                .whenComplete((found, failure) -> fetching.remove(token))
                .thenApply(found -> found.map(result -> copies.asMap()
                        .compute(
                                key,
                                (unused, held) ->
                                        held != null && held.token().equals(token) ? held : hold(key, token, result))));
    }
}
