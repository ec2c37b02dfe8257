package dev.rekindle.cache;

import dev.rekindle.engine.Answer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One protocol's end of a watch. */
public interface Subscriber {
    /**
     * A result that is ready to go.
     *
     * @param etag differs exactly when the content does
     * @param send runs on the event loop, and completes when the client can take another
     */
    record Update(String etag, Supplier<CompletableFuture<Void>> send) {}

    /** Encodes the answer, and sends nothing. Called on any thread. */
    CompletableFuture<Update> prepare(Answer.Whole answer);

    /** Runs the task on the connection's event loop, where the methods below are called. */
    void onEventLoop(Runnable task);

    /** Shows that the watch is alive, and has nothing newer than this. Completes as a send does. */
    CompletableFuture<Void> heartbeat(String etag);

    /** Nothing follows this, not even the rest of a result that is being sent. */
    void end(Throwable failure);
}
