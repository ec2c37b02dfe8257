package dev.rekindle.cache.postgres;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.Backpressure;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.query.Rows;
import dev.rekindle.engine.RowStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Brings a streamed answer to the event loop a chunk at a time. The source waits until each has been asked for. */
final class RowFeed {
    private @Nullable Offer offer;
    private @Nullable CompletableFuture<Optional<Rows>> asked;
    private @Nullable CompletableFuture<Optional<Rows>> ending;

    private record Offer(Rows rows, Runnable taken) {}

    RowFeed(RowStream stream, Cancellation cancellation, Loop loop) {
        Backpressure backpressure = new Backpressure(cancellation);
        stream.drainTo(rows -> backpressure.await(taken -> loop.execute(() -> {
                    offer = new Offer(rows, taken);
                    wake();
                })))
                .whenCompleteAsync(
                        (done, failure) -> {
                            ending = failure == null
                                    ? completedFuture(Optional.empty())
                                    : CompletableFuture.failedFuture(failure);
                            wake();
                        },
                        loop);
    }

    boolean hasEnded() {
        return ending != null;
    }

    /** Empty after the last. */
    CompletableFuture<Optional<Rows>> next() {
        CompletableFuture<Optional<Rows>> next = new CompletableFuture<>();
        asked = next;
        wake();
        return next;
    }

    private void wake() {
        CompletableFuture<Optional<Rows>> waiting = asked;
        Offer offered = offer;
        if (waiting != null && offered != null) {
            asked = null;
            offer = null;
            offered.taken().run();
            waiting.complete(Optional.of(offered.rows()));
        } else if (waiting != null && ending != null) {
            asked = null;
            ending.whenComplete((none, failure) -> {
                if (failure == null) {
                    waiting.complete(none);
                } else {
                    waiting.completeExceptionally(failure);
                }
            });
        }
    }
}
