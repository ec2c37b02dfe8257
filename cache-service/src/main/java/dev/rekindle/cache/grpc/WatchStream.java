package dev.rekindle.cache.grpc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.Subscriber;
import dev.rekindle.engine.Answer;
import dev.rekindle.v1.ReadResponse;
import java.util.concurrent.CompletableFuture;

/** A watch as a stream of messages. */
record WatchStream(Call<ReadResponse> call, Item item) implements Subscriber {
    @Override
    public CompletableFuture<Update> prepare(Answer.Whole answer) {
        return item.result(answer).thenApply(message -> new Update(message.getEtag(), () -> write(message)));
    }

    @Override
    public void onEventLoop(Runnable task) {
        call.when(completedFuture(task), Runnable::run);
    }

    @Override
    public CompletableFuture<Void> heartbeat(String etag) {
        return write(Item.unchanged(etag).build());
    }

    @Override
    public void end(Throwable failure) {
        call.fail(failure);
    }

    private CompletableFuture<Void> write(ReadResponse message) {
        CompletableFuture<Void> ready = new CompletableFuture<>();
        if (!call.cancellation.isCancelled()) {
            call.sendNow(message, () -> ready.complete(null));
        }
        return ready;
    }
}
