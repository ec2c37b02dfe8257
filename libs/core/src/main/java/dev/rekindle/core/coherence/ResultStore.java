package dev.rekindle.core.coherence;

import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Result;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's shared memory. Any operation may fail, be lost or be applied twice: nothing read from here is served
 * unless the {@link Ledger} vouches for its token. No method blocks.
 */
public interface ResultStore extends ResultRemover {
    /** The token of the key's latest stored result. */
    CompletableFuture<Optional<FillToken>> latest(CacheKey key);

    CompletableFuture<Optional<Result>> result(FillToken token);

    /** Makes the result the key's latest, and returns the token that it replaces. */
    CompletableFuture<Optional<FillToken>> publish(CacheKey key, FillToken token, Result result);

    /** Keeps a result that is not cached just long enough for other nodes' waiting callers to fetch it. */
    CompletableFuture<Void> handOver(FillToken token, Result result);

    /** Claims the filling of a key, unless a node that is still there holds a claim other than {@code ignored}. */
    CompletableFuture<Optional<Claim>> claim(CacheKey key, Claim claim, @Nullable FillToken ignored);

    /** Whether the fill still holds its claim. Asking also marks it as wanted for a short while. */
    CompletableFuture<Boolean> stillFilling(CacheKey key, FillToken token);

    /** Whether another node has lately asked after the fill. */
    CompletableFuture<Boolean> wantedElsewhere(FillToken token);

    CompletableFuture<Void> unclaim(CacheKey key, FillToken token);

    /**
     * A fill in progress.
     *
     * @param progress the filling node's when it began
     * @param background it is warming, and no reader is waiting for it
     */
    record Claim(FillToken token, Progress progress, boolean background) {}
}
