package dev.rekindle.cluster.infinispan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.core.Keeper;
import dev.rekindle.core.query.Result;
import java.util.concurrent.Executor;
import org.infinispan.AdvancedCache;
import org.infinispan.notifications.Listener;
import org.infinispan.notifications.cachelistener.annotation.CacheEntriesEvicted;
import org.infinispan.notifications.cachelistener.annotation.CacheEntryCreated;
import org.infinispan.notifications.cachelistener.annotation.CacheEntryExpired;
import org.infinispan.notifications.cachelistener.annotation.CacheEntryInvalidated;
import org.infinispan.notifications.cachelistener.annotation.CacheEntryRemoved;
import org.infinispan.notifications.cachelistener.annotation.CacheEntryVisited;
import org.infinispan.notifications.cachelistener.event.CacheEntriesEvictedEvent;
import org.infinispan.notifications.cachelistener.event.CacheEntryCreatedEvent;
import org.infinispan.notifications.cachelistener.event.CacheEntryEvent;

/**
 * Evicts from this node's share of the results by cost, size and use, a little before Infinispan's own limit would by size and
 * use alone. That limit still holds, whatever this misses. It is public only because Infinispan calls it by reflection.
 */
@Listener(observation = Listener.Observation.POST)
public final class Evictor {
    private static final int ENTRY_OVERHEAD = 300;

    private final Keeper<String, Boolean> held;

    Evictor(AdvancedCache<byte[], byte[]> results, long memory, Executor executor) {
        this.held = new Keeper<>(
                memory / 10 * 9, (token, unused) -> executor.execute(() -> results.evict(token.getBytes(UTF_8))));
    }

    @CacheEntryCreated
    public void created(CacheEntryCreatedEvent<byte[], byte[]> event) {
        byte[] stored = event.getValue();
        held.put(text(event.getKey()), true, stored.length + ENTRY_OVERHEAD, Result.costOf(stored));
    }

    @CacheEntryVisited
    public void visited(CacheEntryEvent<byte[], byte[]> event) {
        held.get(text(event.getKey()));
    }

    @CacheEntryRemoved
    @CacheEntryExpired
    @CacheEntryInvalidated
    public void gone(CacheEntryEvent<byte[], byte[]> event) {
        held.remove(text(event.getKey()), unused -> true);
    }

    @CacheEntriesEvicted
    public void evicted(CacheEntriesEvictedEvent<byte[], byte[]> event) {
        event.getEntries().keySet().forEach(token -> held.remove(text(token), unused -> true));
    }

    private static String text(byte[] token) {
        return new String(token, UTF_8);
    }
}
