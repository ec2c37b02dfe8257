package dev.rekindle.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.access.Login;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.engine.Answer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Many reads, a few at a time. Each is allowed, limited and audited as if it came alone, and fails alone. */
final class Batch {
    private static final int MAX_READS = 100;
    private static final int MAX_AT_ONCE = 16;

    private final Reads reads;
    private final Login login;
    private final List<Ask> asks;
    private final long maxSize;
    private final Cancellation cancellation;
    private final List<CompletableFuture<Answer.Whole>> answers;
    private final AtomicInteger started = new AtomicInteger();
    private final AtomicLong size = new AtomicLong();

    Batch(Reads reads, Login login, List<Ask> asks, long maxSize, Cancellation cancellation) {
        if (asks.isEmpty() || asks.size() > MAX_READS) {
            throw new RekindleException(
                    asks.isEmpty() ? ErrorCode.INVALID_REQUEST : ErrorCode.REQUEST_TOO_LARGE,
                    "A batch must have from 1 to " + MAX_READS + " queries.");
        }
        this.reads = reads;
        this.login = login;
        this.asks = asks;
        this.maxSize = maxSize;
        this.cancellation = cancellation;
        this.answers =
                asks.stream().map(ask -> new CompletableFuture<Answer.Whole>()).toList();
    }

    /** Keeps within the caller's concurrency, so that a batch is not refused on its own account. */
    List<CompletableFuture<Answer.Whole>> start(int concurrency) {
        for (int lane = 0; lane < Math.min(concurrency, MAX_AT_ONCE); lane++) {
            startNext();
        }
        return answers;
    }

    private void startNext() {
        int index = started.getAndIncrement();
        if (index >= asks.size()) {
            return;
        }
        completedFuture(asks.get(index))
                .thenCompose(ask -> {
                    cancellation.throwIfCancelled();
                    return reads.allow(login, ask).thenCompose(permit -> reads.readWhole(ask, permit, cancellation));
                })
                .thenApply(this::fitting)
                .whenComplete((whole, failure) -> {
                    if (failure == null) {
                        answers.get(index).complete(whole);
                    } else {
                        answers.get(index).completeExceptionally(failure);
                    }
                    startNext();
                });
    }

    private Answer.Whole fitting(Answer.Whole whole) {
        int more = whole.result().result().rows().size();
        if (size.getAndUpdate(held -> held + more > maxSize ? held : held + more) + more > maxSize) {
            throw new RekindleException(
                    ErrorCode.RESULT_TOO_LARGE,
                    "A batch's results may have %d bytes in all. Fetch this one on its own.".formatted(maxSize));
        }
        return whole;
    }
}
