package dev.rekindle.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.core.Keeper;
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
    private final Keeper<CacheKey, HeldResult> copies;
    private final ResultStore store;
    private final @Nullable DiskTier disk;
    private final Map<FillToken, CompletableFuture<Optional<Result>>> fetching = new ConcurrentHashMap<>();

    /** {@code stands} says whether an evicted result is worth writing to the disk. */
    LocalResults(long memory, ResultStore store, @Nullable DiskTier disk, Predicate<FillToken> stands) {
        this.store = store;
        this.disk = disk;
        this.copies = new Keeper<>(memory, (key, held) -> {
            if (disk != null && stands.test(held.token())) {
                disk.put(held.token(), held.result());
            }
        });
    }

    /** Wraps a result without keeping it. */
    HeldResult hold(CacheKey key, FillToken token, Result result) {
        return new HeldResult(token, result, grown -> copies.resize(key, grown, grown.weight()));
    }

    void keep(CacheKey key, HeldResult held) {
        copies.put(key, held, held.weight(), held.result().costMicros());
    }

    @Nullable
    HeldResult copy(CacheKey key) {
        return copies.get(key);
    }

    void forget(CacheKey key, FillToken token) {
        copies.remove(key, held -> held.token().equals(token));
        if (disk != null) {
            disk.forget(token);
        }
    }

    /** With a disk tier, it blocks until their files are gone. */
    void forgetAll(Predicate<FillToken> chosen) {
        copies.removeAll((key, held) -> chosen.test(held.token()));
        if (disk != null) {
            disk.forgetAll(chosen);
        }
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
        return fetching.computeIfAbsent(token, this::fromDiskOrCluster)
                .whenComplete((found, failure) -> fetching.remove(token))
                .thenApply(found -> found.map(result -> adopt(key, token, result)));
    }

    private CompletableFuture<Optional<Result>> fromDiskOrCluster(FillToken token) {
        return disk == null
                ? store.result(token)
                : disk.result(token)
                        .thenCompose(found -> found.isPresent() ? completedFuture(found) : store.result(token));
    }

    /** Those who shared a fetch share one copy, and so its encodings. */
    private synchronized HeldResult adopt(CacheKey key, FillToken token, Result result) {
        HeldResult held = copy(key);
        if (held == null || !held.token().equals(token)) {
            held = hold(key, token, result);
            keep(key, held);
        }
        return held;
    }
}
