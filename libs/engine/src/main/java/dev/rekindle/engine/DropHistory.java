package dev.rekindle.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rekindle.core.coherence.Drop;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.CacheKey;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The drops that this node has heard of since it started. Every node hears of every one. */
final class DropHistory {
    private static final int TABLES_LISTED = 10;

    private final Cache<CacheKey, Drop> latest =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();
    private final Cache<TableName, Long> wantingOldRows =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    void heard(Verdict verdict) {
        Drop drop = verdict.cause();
        if (drop == null) {
            return;
        }
        latest.put(verdict.key(), drop);
        if (drop.wantedOldRow() && drop.table() != null) {
            wantingOldRows.asMap().merge(drop.table(), 1L, Long::sum);
        }
    }

    @Nullable
    Drop latest(CacheKey key) {
        return latest.getIfPresent(key);
    }

    /** The tables with the most drops first. */
    List<OldRowsWanted> oldRowsWanted() {
        return wantingOldRows.asMap().entrySet().stream()
                .map(entry -> new OldRowsWanted(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong(OldRowsWanted::drops)
                        .reversed()
                        .thenComparing(wanted -> wanted.table().toString()))
                .limit(TABLES_LISTED)
                .toList();
    }
}
