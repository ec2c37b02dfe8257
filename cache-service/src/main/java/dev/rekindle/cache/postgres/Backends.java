package dev.rekindle.cache.postgres;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.rekindle.cluster.infinispan.Broadcast;
import dev.rekindle.core.query.Rows;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** This node's connections: how many, what they hold, and their ids. For any thread. */
final class Backends {
    /** Above any process id of Linux's, so that none is ever taken for one of the source's. */
    private static final int FIRST_ID = 1 << 23;

    private final SecureRandom random = new SecureRandom();
    private final Map<Integer, Backend> byId = new ConcurrentHashMap<>();
    private final AtomicInteger connections = new AtomicInteger();
    private final AtomicLong freeMemory = new AtomicLong(Runtime.getRuntime().maxMemory() / 8);
    private final Multiset<Rows> retained = ConcurrentHashMultiset.create();
    private final int maxConnections;
    private final Broadcast otherNodes;
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private volatile boolean draining;

    /** A session, as others may signal it. No action blocks. */
    record Backend(int id, int secret, String user, Runnable cancel, Runnable terminate, Runnable wake) {}

    Backends(int maxConnections, Broadcast otherNodes) {
        this.otherNodes = otherNodes;
        this.maxConnections = maxConnections;
    }

    /** Counts a new connection, and returns whether there is room for it. It must {@link #leave} either way. */
    boolean enter() {
        return connections.incrementAndGet() <= maxConnections;
    }

    void leave() {
        connections.decrementAndGet();
    }

    int connections() {
        return connections.get();
    }

    /** Ids are random, so that nodes need not agree on them, and a signal that comes late finds nobody. */
    Backend register(String user, Runnable cancel, Runnable terminate, Runnable wake) {
        while (true) {
            Backend backend = new Backend(
                    random.nextInt(FIRST_ID, Integer.MAX_VALUE), random.nextInt(), user, cancel, terminate, wake);
            if (byId.putIfAbsent(backend.id(), backend) == null) {
                return backend;
            }
        }
    }

    void remove(Backend backend) {
        byId.remove(backend.id());
        noteIfDrained();
    }

    /** Has each session end as soon as it is idle, and completes when none is left. */
    CompletableFuture<Void> drain() {
        draining = true;
        byId.values().forEach(backend -> backend.wake().run());
        noteIfDrained();
        return drained;
    }

    boolean isDraining() {
        return draining;
    }

    /** Gives whether it reached its session, on whichever node that is. */
    CompletableFuture<Boolean> send(Signal signal) {
        return byId.containsKey(signal.id()) ? completedFuture(deliver(signal)) : otherNodes.offer(signal.toBytes());
    }

    /** A session that the sender may not signal is as good as absent. */
    boolean deliver(Signal signal) {
        Backend backend = byId.get(signal.id());
        if (backend == null || !signal.mayReach(backend)) {
            return false;
        }
        (signal.terminates() ? backend.terminate() : backend.cancel()).run();
        return true;
    }

    /** Takes memory for rows, once however many portals share them. Returns false if there is too little. */
    boolean retain(Rows rows) {
        if (retained.add(rows, 1) == 0 && freeMemory.addAndGet(-rows.size()) < 0) {
            release(rows);
            return false;
        }
        return true;
    }

    void release(Rows rows) {
        if (retained.remove(rows, 1) == 1) {
            freeMemory.addAndGet(rows.size());
        }
    }

    /** Takes memory for statements and portals, or gives it back if negative. Returns false if there is too little. */
    boolean reserve(long bytes) {
        if (freeMemory.addAndGet(-bytes) < 0 && bytes > 0) {
            freeMemory.addAndGet(bytes);
            return false;
        }
        return true;
    }

    private void noteIfDrained() {
        if (draining && byId.isEmpty()) {
            drained.complete(null);
        }
    }
}
