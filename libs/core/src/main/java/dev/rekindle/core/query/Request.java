package dev.rekindle.core.query;

import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.tracking.Timing;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A read that has been allowed.
 *
 * @param query with the role and settings that the caller is mapped to
 * @param warm it counts toward keeping its result warm
 * @param caller whose name the source is told, or empty for Rekindle's own reads
 * @param timing what its definitions say of a result's age, if its source is not streamed
 * @param asker for the query log, which leaves out a read that has none
 * @param admitAbove its result is stored only if the source took at least this long
 */
public record Request(
        Query query,
        Restrictions restrictions,
        Freshness freshness,
        boolean warm,
        String caller,
        Timing timing,
        @Nullable Asker asker,
        Duration admitAbove) {
    public Request(Query query, Restrictions restrictions, Freshness freshness, boolean warm) {
        this(query, restrictions, freshness, warm, "", Timing.NONE, null, Duration.ZERO);
    }
}
