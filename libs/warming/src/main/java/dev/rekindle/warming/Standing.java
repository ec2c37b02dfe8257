package dev.rekindle.warming;

import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.query.CacheKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the matcher has said of one key. Its verdicts usually come before the log tells of the query. */
final class Standing {
    final CacheKey key;
    final List<Demand> demands = new ArrayList<>(1);

    /** Of its valid result. */
    @Nullable
    FillToken token;

    long since;

    /** The last drop, while no demand had the key. */
    long droppedAt = Demand.NEVER;

    long lived;

    Standing(CacheKey key) {
        this.key = key;
    }
}
