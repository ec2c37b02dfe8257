package dev.rekindle.core.coherence;

import dev.rekindle.core.query.CacheKey;
import java.util.concurrent.CompletableFuture;

/** The part of the {@link ResultStore} that the matcher needs. */
public interface ResultRemover {
    /** Forgets the result, and the key too unless it has a newer one. Never blocks. */
    CompletableFuture<Void> remove(CacheKey key, FillToken token);
}
