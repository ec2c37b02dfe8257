package dev.rekindle.core.query;

import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.footprint.Footprint;

/** What the source's catalog says about a query that is about to run. */
public sealed interface Cacheability {
    /**
     * The answer is fixed by the footprint's data and definitions.
     *
     * @param server identifies the database and the run of its server
     * @param snapshot taken before the query starts, so the answer holds at least these transactions
     */
    record Cacheable(Footprint footprint, String server, Snapshot snapshot) implements Cacheability {}

    /** The query runs uncached. The explanation is for the caller, and may name the source's objects. */
    record Bypass(Reason reason, String explanation) implements Cacheability {}

    enum Reason {
        /** SHOW or EXPLAIN. */
        NOT_A_QUERY,
        VOLATILE_FUNCTION,
        /** Its answer moves with the clock. */
        TIME_DEPENDENT,
        /** It calls or names something whose reads cannot be known. */
        UNKNOWN_READS,
        /** It reads a relation whose changes are not in the stream. */
        UNTRACKED_RELATION,
        /** It may read a table or a column that its source lists as never stored. */
        NEVER_STORED,
        TOO_LARGE,
        /** It was too quick to be worth keeping, by its definitions. */
        NOT_ADMITTED,
        /** The caller or a definition asked for the source's own answer. */
        SWITCHED_OFF,
        /** It would have been a hit, but its caller is in shadow mode. */
        SHADOW,
        /** A result of its shape has been found to be wrong. */
        EXCLUDED,
        /** The change stream is missing or behind. */
        NOT_TRACKING
    }
}
