package dev.rekindle.core;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A map within a limit of bytes, which evicts what saves the least for its size: Greedy-Dual-Size-Frequency. An entry's rank is
 * its cost times its uses over its size, on top of the rank of the last one evicted, so that what was once popular ages out.
 * Caffeine knows size and frequency, but not cost.
 *
 * <p>A read takes no lock. It only counts, and an entry is ranked again when it comes up for eviction.
 */
public final class Keeper<K, V> {
    private static final int MAX_USES = 64;

    private final Map<K, Entry<K, V>> entries = new ConcurrentHashMap<>();
    private final NavigableSet<Entry<K, V>> ranked = new TreeSet<>(
            Comparator.<Entry<K, V>>comparingDouble(entry -> entry.rank).thenComparingLong(entry -> entry.serial));
    private final long limit;
    private final BiConsumer<K, V> onEviction;
    private long size;
    private long serial;
    private double floor;

    private static final class Entry<K, V> {
        final K key;
        final V value;
        final long serial;
        final long cost;
        long size;
        double frequency;
        double rank;

        /** Since it was ranked. A count that is lost to a race does no harm. */
        int uses;

        Entry(K key, V value, long serial, long cost) {
            this.key = key;
            this.value = value;
            this.serial = serial;
            this.cost = cost;
        }
    }

    /** {@code onEviction} is called under the lock, so it must be quick. */
    public Keeper(long limit, BiConsumer<K, V> onEviction) {
        this.limit = limit;
        this.onEviction = onEviction;
    }

    public @Nullable V get(K key) {
        Entry<K, V> entry = entries.get(key);
        if (entry == null) {
            return null;
        }
        if (entry.uses < MAX_USES) {
            entry.uses++;
        }
        return entry.value;
    }

    /** Counts no use. */
    public boolean contains(K key) {
        return entries.containsKey(key);
    }

    /** It inherits the uses of any value that it replaces, and may be evicted at once. */
    public synchronized void put(K key, V value, long bytes, long cost) {
        Entry<K, V> entry = new Entry<>(key, value, serial++, Math.max(1, cost));
        Entry<K, V> old = entries.put(key, entry);
        entry.frequency = old == null ? 1 : Math.max(1, old.frequency / 2 + old.uses);
        if (old != null) {
            ranked.remove(old);
            size -= old.size;
        }
        weigh(entry, bytes);
    }

    /** Does nothing unless the key still has this value. */
    public synchronized void resize(K key, V value, long bytes) {
        Entry<K, V> entry = entries.get(key);
        if (entry != null && entry.value.equals(value)) {
            ranked.remove(entry);
            weigh(entry, bytes);
        }
    }

    /** Returns whether the key had a value that was chosen. */
    public synchronized boolean remove(K key, Predicate<V> chosen) {
        Entry<K, V> entry = entries.get(key);
        if (entry == null || !chosen.test(entry.value)) {
            return false;
        }
        discard(entry);
        return true;
    }

    /** Returns the keys that it removed. */
    public synchronized List<K> removeAll(BiPredicate<K, V> chosen) {
        List<Entry<K, V>> found = entries.values().stream()
                .filter(entry -> chosen.test(entry.key, entry.value))
                .toList();
        found.forEach(this::discard);
        return found.stream().map(entry -> entry.key).toList();
    }

    public synchronized long bytes() {
        return size;
    }

    private void weigh(Entry<K, V> entry, long bytes) {
        size += bytes - entry.size;
        entry.size = bytes;
        if (bytes > limit) {
            evict(entry);
            return;
        }
        rank(entry);
        for (int chances = ranked.size(); size > limit; ) {
            Entry<K, V> least = ranked.first();
            if (least.uses > 0 && chances-- > 0) {
                ranked.remove(least);
                least.frequency = least.frequency / 2 + least.uses + 0.5;
                least.uses = 0;
                rank(least);
            } else {
                floor = Math.max(floor, least.rank);
                evict(least);
            }
        }
    }

    private void rank(Entry<K, V> entry) {
        entry.rank = floor + entry.frequency * entry.cost / Math.max(1, entry.size);
        ranked.add(entry);
    }

    private void evict(Entry<K, V> entry) {
        discard(entry);
        onEviction.accept(entry.key, entry.value);
    }

    private void discard(Entry<K, V> entry) {
        entries.remove(entry.key);
        ranked.remove(entry);
        size -= entry.size;
    }
}
