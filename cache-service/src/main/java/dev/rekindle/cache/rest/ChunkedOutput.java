package dev.rekindle.cache.rest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.Backpressure;
import dev.rekindle.cache.format.BufferOutput;

/** A response's body, for a thread that may block. Each chunk is written only once the last has gone. */
final class ChunkedOutput extends BufferOutput {
    private static final int CHUNK = 64 * 1024;

    private final Exchange exchange;
    private final Backpressure backpressure;

    ChunkedOutput(Exchange exchange) {
        this.exchange = exchange;
        this.backpressure = new Backpressure(exchange.cancellation);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        super.write(bytes, offset, length);
        if (size() >= CHUNK) {
            close();
        }
    }

    /** Sends what is left. Ending the response is the route's decision. */
    @Override
    public void close() {
        backpressure.await(sent -> exchange.when(
                completedFuture(take()), chunk -> exchange.response.write(chunk).onSuccess(done -> sent.run())));
    }
}
