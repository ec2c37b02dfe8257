package dev.rekindle.core;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Tells work in progress that nobody wants it any more. Actions run on the cancelling thread and must not block. */
public final class Cancellation {
    private final CompletableFuture<RekindleException> reason = new CompletableFuture<>();

    public void cancel() {
        if (!isCancelled()) {
            cancel(new RekindleException(ErrorCode.CANCELLED, "The query was cancelled."));
        }
    }

    /** The first reason stands. */
    public void cancel(RekindleException why) {
        reason.complete(why);
    }

    public boolean isCancelled() {
        return reason.isDone();
    }

    public void throwIfCancelled() {
        if (isCancelled()) {
            throw reason.join();
        }
    }

    /** Runs the action at once if the work is already cancelled. */
    public void onCancel(Consumer<RekindleException> action) {
        reason.thenAccept(action);
    }
}
