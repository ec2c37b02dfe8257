package dev.rekindle.engine;

import dev.rekindle.core.query.Rows;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands rows to one caller on the thread that reads the source, so that a caller who is slow holds the source back. */
public final class RowStream {
    private final CompletableFuture<Sink> sink = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** Its methods may block, but only until the read is cancelled. */
    public interface Sink {
        void accept(Rows rows);

        /** Follows the last rows. A stream that is cut short never gets here. */
        default void end() {}
    }

    RowStream() {}

    /** Starts the flow. The result fails if the stream is cut short. */
    public CompletableFuture<Void> drainTo(Sink target) {
        sink.complete(target);
        return ended;
    }

    /** Runs the action once the stream has ended, been cut short or been cancelled, whether or not it was started. */
    public void whenOver(Runnable action) {
        ended.whenComplete((whole, failure) -> action.run());
    }

    /** Blocks until the caller has come for the rows, and then until it has taken them all. */
    void pump(Supplier<@Nullable Rows> source) {
        try {
            Sink target = sink.join();
            for (Rows rows = source.get(); rows != null; rows = source.get()) {
                target.accept(rows);
            }
            target.end();
            ended.complete(null);
        } catch (RuntimeException | Error e) {
            fail(e);
            throw e;
        }
    }

    void fail(Throwable reason) {
        sink.completeExceptionally(reason);
        ended.completeExceptionally(reason);
    }
}
