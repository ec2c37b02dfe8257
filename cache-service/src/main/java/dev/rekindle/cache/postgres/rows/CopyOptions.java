package dev.rekindle.cache.postgres.rows;

import java.util.Set;

/** How {@code COPY … TO STDOUT} writes rows. */
public record CopyOptions(
        Kind kind,
        boolean header,
        byte delimiter,
        String nullText,
        byte quote,
        byte escape,
        boolean quoteAll,
        Set<String> quotedColumns) {
    public enum Kind {
        TEXT,
        CSV,
        BINARY
    }
}
