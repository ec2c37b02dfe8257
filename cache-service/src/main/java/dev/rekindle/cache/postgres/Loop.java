package dev.rekindle.cache.postgres;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** A connection's event loop. A step that is already done continues at once, so a hit is answered in one call. */
final class Loop implements Executor {
    static final CompletableFuture<Void> DONE = completedFuture(null);

    private final EventExecutor executor;

    Loop(EventExecutor executor) {
        this.executor = executor;
    }

    /** Runs the step until it gives false. */
    static CompletableFuture<Void> repeat(Supplier<CompletableFuture<Boolean>> step) {
        CompletableFuture<Void> finished = new CompletableFuture<>();
        repeat(step, finished);
        return finished;
    }

    /** Whatever follows the result runs on this loop. */
    <T> CompletableFuture<T> resume(CompletableFuture<T> step) {
        return step.isDone() ? step : step.whenCompleteAsync((value, failure) -> {}, executor);
    }

    java.util.concurrent.Future<?> after(Duration delay, Runnable action) {
        return executor.schedule(action, delay.toMillis(), MILLISECONDS);
    }

    @Override
    public void execute(Runnable action) {
        executor.execute(action);
    }

    private static void repeat(Supplier<CompletableFuture<Boolean>> step, CompletableFuture<Void> finished) {
        try {
            CompletableFuture<Boolean> more = step.get();
            while (more.isDone() && more.join()) {
                more = step.get();
            }
            more.whenComplete((again, failure) -> {
                if (failure != null) {
                    finished.completeExceptionally(failure);
                } else if (again) {
                    repeat(step, finished);
                } else {
                    finished.complete(null);
                }
            });
        } catch (RuntimeException e) {
            finished.completeExceptionally(e);
        }
    }
}
