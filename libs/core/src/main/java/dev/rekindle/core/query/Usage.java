package dev.rekindle.core.query;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * How some reads were served, and what they cost the source.
 *
 * @param bypassed by the label of the reason
 * @param runs how many of them were timed at the source
 * @param sourceMicros how long those took there, in all
 */
public record Usage(
        long hits, long stale, long misses, long shared, Map<String, Long> bypassed, long runs, long sourceMicros) {
    public static final Usage NONE = ofHits(0);

    public static Usage ofHits(long hits) {
        return new Usage(hits, 0, 0, 0, Map.of(), 0, 0);
    }

    public Usage plus(Usage other) {
        return new Usage(
                hits + other.hits,
                stale + other.stale,
                misses + other.misses,
                shared + other.shared,
                sum(bypassed, other.bypassed),
                runs + other.runs,
                sourceMicros + other.sourceMicros);
    }

    public long reads() {
        return spared() + misses + bypasses();
    }

    /** The reads that caused no query at the source. */
    public long spared() {
        return hits + stale + shared;
    }

    public long bypasses() {
        return bypassed.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Adds up counts by name. */
    public static Map<String, Long> sum(Map<String, Long> first, Map<String, Long> second) {
        if (second.isEmpty()) {
            return first;
        }
        Map<String, Long> all = new TreeMap<>(first);
        second.forEach((name, count) -> all.merge(name, count, Long::sum));
        return Collections.unmodifiableMap(all);
    }
}
