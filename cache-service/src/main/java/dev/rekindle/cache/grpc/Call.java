package dev.rekindle.cache.grpc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.Origin;
import dev.rekindle.cache.Reads;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import dev.rekindle.v1.QueryResponse;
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
final class Call {
    /** Fires when the caller leaves or its deadline passes, or the reply fails. */
    final Cancellation cancellation = new Cancellation();

    private final ServerCallStreamObserver<QueryResponse> observer;
    private final Reads reads;
    private final Supplier<Origin> origin = TokenInterceptor.origin();
    private final Executor eventLoop;
    private @Nullable Runnable onReady;
    private boolean failed;

    Call(StreamObserver<QueryResponse> observer, Reads reads) {
        this.observer = (ServerCallStreamObserver<QueryResponse>) observer;
        this.reads = reads;
        Context context = Vertx.currentContext();
        this.eventLoop = task -> context.runOnContext(unused -> task.run());
        this.observer.setOnCancelHandler(cancellation::cancel);
        this.observer.setOnReadyHandler(() -> eventLoop.execute(this::resume));
    }

    void reply(CompletableFuture<QueryResponse> response) {
        when(response, message -> {
            observer.onNext(message);
            observer.onCompleted();
        });
    }

    /** Sends a message, and runs the action when the caller can take another. */
    void send(QueryResponse message, Runnable whenReady) {
        when(completedFuture(message), next -> {
            observer.onNext(next);
            onReady = whenReady;
            resume();
        });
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

    private @Nullable Void fail(Throwable cause) {
        RekindleException failure = reads.failed(cause, origin.get());
        cancellation.cancel();
        if (!observer.isCancelled() && !failed) {
            failed = true;
            observer.onError(Statuses.of(failure));
        }
        return null;
    }
}
