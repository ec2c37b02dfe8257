package dev.rekindle.invalidation;

import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.coherence.Witness;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.runtime.SourceDefinition;
import java.util.List;
import java.util.Set;

/**
 * Tells one epoch of a source that is not streamed what has changed. It is opened by {@link Feeds} in the elected process, and
 * closed when the epoch ends. No result outlives an epoch, so a feed need report only what it learns after it is opened.
 */
interface Feed extends AutoCloseable {
    /** Reports nothing, which leaves announcements and the results' ages. */
    Feed NONE = List::of;

    /**
     * Gates each heartbeat, on a thread that may block. It returns once every change that the feed could have known of when it
     * was called has been handed over. The first call precedes the epoch's first fill.
     *
     * @return the tables whose commits it can vouch for, if any. Their results are reported as fresh up to then.
     * @throws RekindleException with why it is not caught up, for the answer and the doctor. The epoch goes on and this is
     *     called again, but hits stop once the staleness bound has passed without a heartbeat.
     */
    List<Witness> catchUp() throws InterruptedException;

    /** Hears the source's events on the changes topic, in order. It must not block. */
    default void heard(Event event) {}

    @Override
    default void close() {}

    /** The epoch's side. Any thread may call it, and what is handed over has been matched when the call returns. */
    interface Host {
        /** As it is now: edits that keep the source's identity and tracking do not end the epoch. */
        SourceDefinition source();

        /** The epoch's clock, in microseconds. Each reading is later than the last. */
        long clock();

        /** Those that tickets read now. */
        Set<TableName> tablesRead();

        /** Commits that queries can already see. */
        void changed(List<Transaction> transactions);

        /** Drops every result, even for callers who accept an age, as a change of definitions must. */
        void changedAnything();

        /** Some rows have changed in the tables with these spellings, or in any if there are none. */
        void changedRowsOf(List<String> tables);

        /** Has {@link #catchUp} called soon. */
        void requestHeartbeat();

        /** Ends the epoch and all its results. Another follows. */
        void end(Throwable reason);
    }
}
