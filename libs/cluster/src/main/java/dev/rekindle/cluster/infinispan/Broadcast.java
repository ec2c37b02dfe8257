package dev.rekindle.cluster.infinispan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.infinispan.notifications.Listener;
import org.infinispan.notifications.cachelistener.annotation.CacheEntryCreated;
import org.infinispan.notifications.cachelistener.event.CacheEntryCreatedEvent;

/**
 * Offers a small message to the other processes, and says whether one of them took it. A message and its receipt are each a
 * short-lived entry in a replicated cache. Either may be lost, which counts as nobody taking it.
 */
@Listener(observation = Listener.Observation.POST)
public final class Broadcast {
    private static final String RECEIPT = "taken:";
    private static final long PATIENCE_MILLIS = 1_000;
    private static final long LIFE_SECONDS = 2;

    /** Anyone who can reach a port can cause a message, so they are bounded. */
    private static final int MAX_WAITING = 256;

    private final CompletableFuture<Grid> grid;
    private final Map<String, CompletableFuture<Boolean>> waiting = new ConcurrentHashMap<>();
    private volatile Predicate<byte[]> taker = message -> false;

    Broadcast(CompletableFuture<Grid> grid) {
        this.grid = grid;
    }

    /** {@code taker} says whether a message was for this process. It must not block. */
    public void listen(Predicate<byte[]> taker) {
        this.taker = taker;
        grid.thenAccept(caches -> caches.messages().addListenerAsync(this));
    }

    /** Only a process that listens hears the receipt. Never blocks. */
    public CompletableFuture<Boolean> offer(byte[] message) {
        if (!grid.isDone() || grid.join().manager().getMembers().size() == 1 || waiting.size() >= MAX_WAITING) {
            return completedFuture(false);
        }
        String id = UUID.randomUUID().toString();
        CompletableFuture<Boolean> taken = new CompletableFuture<>();
        waiting.put(RECEIPT + id, taken);
        taken.completeOnTimeout(false, PATIENCE_MILLIS, MILLISECONDS).thenRun(() -> waiting.remove(RECEIPT + id));
        put(id, message);
        return taken;
    }

    /** Called by Infinispan. */
    @CacheEntryCreated
    public void heard(CacheEntryCreatedEvent<byte[], byte[]> event) {
        String id = new String(event.getKey(), UTF_8);
        CompletableFuture<Boolean> awaited = waiting.get(id);
        if (awaited != null) {
            awaited.complete(true);
        } else if (!id.startsWith(RECEIPT) && !event.isOriginLocal() && taker.test(event.getValue())) {
            put(RECEIPT + id, new byte[0]);
        }
    }

    private void put(String id, byte[] value) {
        grid.thenAccept(caches -> caches.messages().putAsync(id.getBytes(UTF_8), value, LIFE_SECONDS, SECONDS));
    }
}
