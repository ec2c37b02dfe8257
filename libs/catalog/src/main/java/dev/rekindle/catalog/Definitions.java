package dev.rekindle.catalog;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** This node's copy of the catalog, and the way to change the repository behind it. No method blocks. */
public interface Definitions {
    /** The latest that this node has. It may be behind, so never decide access from it. */
    Catalog current();

    /**
     * One that holds every change whose call has returned, on any node.
     *
     * @throws RekindleException if this node cannot confirm that
     */
    Catalog confirmed();

    /**
     * Calls the watcher now, and then with each later catalog, one call at a time. A catalog counts as taken up by this
     * node only when every watcher has returned, and {@link #confirmed} already gives it while they run.
     */
    void watch(Consumer<Catalog> watcher);

    /**
     * Checks and commits what {@code edit} makes of the repository's latest catalog, on a thread that may block.
     * Completes when every node has taken the change up or has lost its lease.
     *
     * @param actor who is responsible, for the audit log
     */
    CompletableFuture<Catalog> change(String actor, Function<Catalog, Change> edit);
}
