package dev.rekindle.cache.rest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.Backpressure;
import dev.rekindle.cache.format.BufferOutput;
import dev.rekindle.cache.format.Compressor;
import io.vertx.core.Context;

/** A response's body, for a thread that may block. Each chunk is written only once the last has gone. */
final class ChunkedOutput extends BufferOutput {
    private static final int CHUNK = 64 * 1024;

    private final Exchange exchange;
    private final Compressor compressor;
    private final Backpressure backpressure;

    ChunkedOutput(Exchange exchange, Compressor compressor) {
        this.exchange = exchange;
        this.compressor = compressor;
        this.backpressure = new Backpressure(exchange.cancellation);
    }

    /** A writer is made on the event loop, and may write its header there. */
    @Override
    public void write(byte[] bytes, int offset, int length) {
        super.write(bytes, offset, length);
        if (size() >= CHUNK && !Context.isOnEventLoopThread()) {
            send(false);
        }
    }

    /** Sends what is left. Ending the response is the route's decision. */
    @Override
    public void close() {
        send(true);
    }

    private void send(boolean last) {
        backpressure.await(sent -> exchange.when(
                completedFuture(compressor.compress(take(), last)),
                chunk -> exchange.response.write(chunk).onSuccess(done -> sent.run())));
    }
}
