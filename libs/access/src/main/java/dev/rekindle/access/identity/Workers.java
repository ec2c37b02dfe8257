package dev.rekindle.access.identity;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Threads for work that callers can cause before they are known, so its queue is bounded. Idle ones end. */
final class Workers {
    private static final int QUEUE = 1_000;

    private final ThreadPoolExecutor pool;

    Workers(String name, int threads) {
        pool = new ThreadPoolExecutor(
                threads, threads, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(QUEUE), Threads.named(name));
        pool.allowCoreThreadTimeOut(true);
    }

    <T> CompletableFuture<T> run(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, pool);
        } catch (RejectedExecutionException full) {
            return CompletableFuture.failedFuture(
                    new RekindleException(ErrorCode.OVERLOADED, "Too many logins are waiting. Try again."));
        }
    }
}
