package dev.rekindle.catalog.history;

import com.google.common.collect.Comparators;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Usage;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the queries in a history that keep a source busiest. Those that differ only in their literals count as one. */
public final class Costliest {
    private final Map<String, Group> byShape = new HashMap<>();

    /**
     * Queries of one shape that the cache does not spare the source.
     *
     * @param example the costliest of them
     * @param reason the label of why they bypass the cache, or {@code dropped} or {@code never-repeats}
     */
    public record Finding(
            Query example, String reason, String explanation, long variants, long reads, long sourceMicros) {}

    private record Group(HistoryEntry example, long variants, Usage usage, long uncacheable, long drops, long micros) {
        static Group of(HistoryEntry entry) {
            long imported = entry.cost().bypass() == null ? 0 : entry.imported().total();
            long micros = entry.usage().sourceMicros() + imported * entry.cost().micros();
            return new Group(entry, 1, entry.usage(), imported, entry.dropped().total(), micros);
        }

        Group plus(Group other) {
            return new Group(
                    of(example).micros >= of(other.example).micros ? example : other.example,
                    variants + other.variants,
                    usage.plus(other.usage),
                    uncacheable + other.uncacheable,
                    drops + other.drops,
                    micros + other.micros);
        }

        /** Empty if the cache is doing for them what it can. */
        Optional<Finding> finding() {
            HistoryEntry.Bypass bypass = example.cost().bypass();
            if (bypass != null && usage.bypasses() + uncacheable >= usage.misses()) {
                return found(bypass.reason(), bypass.explanation());
            }
            if (drops > 0 && usage.misses() > variants) {
                return found(
                        "dropped",
                        "Changes dropped its result %d times, and %d reads waited for the source."
                                .formatted(drops, usage.misses()));
            }
            return variants > 1 && usage.misses() >= variants && usage.spared() < variants
                    ? found(
                            "never-repeats",
                            "Its values differ from one read to the next. If they are times, round them to a minute or a day.")
                    : Optional.empty();
        }

        private Optional<Finding> found(String reason, String explanation) {
            return Optional.of(
                    new Finding(example.query(), reason, explanation, variants, usage.reads() + uncacheable, micros));
        }
    }

    public void add(HistoryEntry entry) {
        byShape.merge(entry.shape(), Group.of(entry), Group::plus);
    }

    /** The costliest first. */
    public List<Finding> top(int limit) {
        return byShape.values().stream()
                .flatMap(group -> group.finding().stream())
                .collect(Comparators.greatest(limit, Comparator.comparingLong(Finding::sourceMicros)));
    }
}
