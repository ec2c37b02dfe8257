package dev.rekindle.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Query;
import dev.rekindle.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;

/**
 * What this node remembers of one source's queries, with their literals, until a purge or a new definition ends it. A
 * read that began in an edition stores nothing after its end.
 */
final class Edition implements AutoCloseable {
    /** Reading more SQL than this would hold up an event loop. */
    private static final int INLINE_SQL = 16 * 1024;

    private static final long KEY_MEMORY = 32L << 20;

    final QueryLog log;

    private final String identity;
    private final Cache<Query, CacheKey> keys = Caffeine.newBuilder()
            .maximumWeight(KEY_MEMORY)
            .weigher((Query query, CacheKey key) -> query.weight())
            .executor(Runnable::run)
            .build();

    Edition(TrackedSource source, String name, EventSink events) {
        this.identity = source.identity();
        this.log = new QueryLog(source.name(), name, events);
    }

    CompletableFuture<CacheKey> keyOf(Query query) {
        CacheKey known = keys.getIfPresent(query);
        if (known != null) {
            return completedFuture(known);
        }
        return CompletableFuture.supplyAsync(
                () -> {
                    CacheKey key = CacheKey.of(
                                    query, Statement.parse(query.sql()).normalForm())
                            .on(identity);
                    keys.put(query, key);
                    return key;
                },
                query.sql().length() <= INLINE_SQL ? Runnable::run : ForkJoinPool.commonPool());
    }

    /** For a query that may not be stored, even in memory. */
    void forget(Query query) {
        keys.invalidate(query);
    }

    boolean isOver() {
        return log.isClosed();
    }

    @Override
    public void close() {
        log.close();
    }
}
