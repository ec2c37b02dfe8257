package dev.rekindle.cache.grpc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.Origin;
import dev.rekindle.cache.Reads;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The reply to one call. Create it in the call's handler; everything that it sends goes from that event loop. */
final class Call<M> {
    /** Fires when the caller leaves or its deadline passes, or the reply fails. */
    final Cancellation cancellation = new Cancellation();

    private final ServerCallStreamObserver<M> observer;
    private final Reads reads;
    private final Supplier<Origin> origin = TokenInterceptor.origin();
    private final Executor eventLoop;
    private @Nullable Runnable onReady;
    private boolean failed;

    Call(StreamObserver<M> observer, Reads reads) {
        this.observer = (ServerCallStreamObserver<M>) observer;
        this.reads = reads;
        Context context = Vertx.currentContext();
        this.eventLoop = task -> context.runOnContext(unused -> task.run());
        this.observer.setOnCancelHandler(cancellation::cancel);
        this.observer.setOnReadyHandler(() -> eventLoop.execute(this::resume));
    }

    void reply(CompletableFuture<M> response) {
        when(response, message -> {
            observer.onNext(message);
            observer.onCompleted();
        });
    }

    /** Sends a message, and runs the action when the caller can take another. */
    void send(M message, Runnable whenReady) {
        when(completedFuture(message), next -> sendNow(next, whenReady));
    }

    /** The same, from the event loop. */
    void sendNow(M message, Runnable whenReady) {
        observer.onNext(message);
        onReady = whenReady;
        resume();
    }

    /** Counts and audits a failure, and returns what to tell the caller. */
    RekindleException report(Throwable cause) {
        return reads.failed(cause, origin.get());
    }

    void complete() {
        observer.onCompleted();
    }

    <T> void when(CompletableFuture<T> step, Consumer<T> next) {
        step.thenAcceptAsync(next, eventLoop).exceptionallyAsync(this::fail, eventLoop);
    }

    private void resume() {
        Runnable waiting = onReady;
        if (waiting != null && observer.isReady() && !cancellation.isCancelled()) {
            onReady = null;
            waiting.run();
        }
    }

    @Nullable
    Void fail(Throwable cause) {
        RekindleException failure = report(cause);
        cancellation.cancel();
        if (!observer.isCancelled() && !failed) {
            failed = true;
            observer.onError(Statuses.of(failure));
        }
        return null;
    }
}
