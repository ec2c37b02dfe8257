package dev.rekindle.flows;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One flow's part in a run.
 *
 * @param outcome what it did, or why it did not
 */
public record LoadRecord(
        long id,
        long run,
        String flow,
        @Nullable String trigger,
        State state,
        @Nullable Instant started,
        @Nullable Instant ended,
        long read,
        long added,
        long removed,
        @Nullable String outcome) {
    public enum State {
        WAITING,
        RUNNING,
        SUCCEEDED,
        /** It failed, and the rows that it had read by then were kept. */
        PARTIAL,
        FAILED,
        /** A flow that it depends on failed. */
        SKIPPED,
        /** Its run ended before it did. */
        CANCELLED
    }
}
