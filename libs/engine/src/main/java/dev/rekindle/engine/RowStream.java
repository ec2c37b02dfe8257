package dev.rekindle.engine;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.core.query.Rows;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Hands rows from the thread that reads the source to one caller, no faster than the caller takes them. */
public final class RowStream {
    private final BlockingQueue<Demand> demands = new LinkedBlockingQueue<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    private record Demand(CompletableFuture<Optional<Rows>> rows) {}

    RowStream() {}

    /**
     * The next rows, or empty after the last. Ask for one batch at a time. A stream that is cut short fails, and never
     * just ends.
     */
    public CompletableFuture<Optional<Rows>> next() {
        Demand demand = new Demand(new CompletableFuture<>());
        demands.add(demand);
        if (ended.isDone()) {
            tellOfEnd(demand);
        }
        return demand.rows();
    }

    /** Blocks until the caller asks, or the stream has failed. */
    void put(Rows rows) {
        if (!ended.isDone()) {
            Uninterruptibles.takeUninterruptibly(demands).rows().complete(Optional.of(rows));
        }
    }

    void end(@Nullable Throwable failure) {
        if (failure == null ? ended.complete(null) : ended.completeExceptionally(failure)) {
            demands.forEach(this::tellOfEnd);
            demands.add(new Demand(new CompletableFuture<>())); // Frees a blocked put.
        }
    }

    private void tellOfEnd(Demand demand) {
        ended.whenComplete((done, failure) -> {
            if (failure == null) {
                demand.rows().complete(Optional.empty());
            } else {
                demand.rows().completeExceptionally(failure);
            }
        });
    }
}
