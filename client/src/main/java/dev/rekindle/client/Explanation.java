package dev.rekindle.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the cache treats a query. {@code docs/rest.md} describes each field.
 *
 * @param cached a fresh result is there now
 * @param reason why it would run uncached, if it would
 */
public record Explanation(
        String key,
        boolean cached,
        @Nullable String reason,
        String explanation,
        @Nullable Footprint footprint,
        @Nullable Drop lastDrop) {

    /** What a result would depend on if it were filled now. */
    public record Footprint(List<Read> reads, @Nullable String expiresAt) {}

    /** One occurrence of a table. Null columns mean all of them. */
    public record Read(String table, @Nullable List<String> columns, String rows) {}

    /** The change that last dropped the result. */
    public record Drop(
            String kind,
            @Nullable String table,
            @Nullable Long transaction,
            @Nullable String position,
            String at,
            boolean wantedOldRow) {}
}
