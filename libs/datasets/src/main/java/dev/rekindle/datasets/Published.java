package dev.rekindle.datasets;

import java.util.Map;

/** What a publish did, to each table that it named. */
public record Published(long version, Map<String, Counts> tables) {
    /** An upserted row that took another's place is both added and removed. {@code rows} is what the table now has. */
    public record Counts(long added, long removed, long rows) {}
}
