package dev.rekindle.cache.rest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.Subscriber;
import dev.rekindle.cache.format.Coding;
import dev.rekindle.cache.format.Format;
import dev.rekindle.core.query.Result;
import dev.rekindle.engine.Answer;
import dev.rekindle.engine.Encoding;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.CompletableFuture;

/** A watch as server-sent events. Until the first has gone, a failure is an ordinary problem document. */
final class EventStream implements Subscriber {
    /** A whole event, which all of a result's watchers share. */
    private static final Encoding<Format.Body> EVENT = new Encoding<>() {
        @Override
        public Format.Body encode(Result result) {
            Format.Body json = Format.JSON.encode(result);
            byte[] data = json.bytes().getBytes();
            // A line break would end the data. JSON has one only as the layout of a json value.
            for (int i = 0; i < data.length; i++) {
                if (data[i] == '\n' || data[i] == '\r') {
                    data[i] = ' ';
                }
            }
            Buffer event = Buffer.buffer(data.length + 128)
                    .appendString("event: result\nid: " + json.etag() + "\ndata: ")
                    .appendBytes(data)
                    .appendString("\n\n");
            return new Format.Body(event, json.etag(), Coding.IDENTITY);
        }

        @Override
        public int weigh(Format.Body event) {
            return Format.JSON.weigh(event);
        }
    };

    private final Exchange exchange;
    private final HttpServerResponse response;
    private boolean midEvent;
    private boolean ended;

    EventStream(Exchange exchange) {
        this.exchange = exchange;
        this.response = exchange.response;
    }

    @Override
    public CompletableFuture<Update> prepare(Answer.Whole answer) {
        return answer.result().as(EVENT).thenApply(event -> new Update(event.etag(), () -> write(event.bytes())));
    }

    @Override
    public void onEventLoop(Runnable task) {
        exchange.when(completedFuture(task), Runnable::run);
    }

    @Override
    public CompletableFuture<Void> heartbeat(String etag) {
        return write(Buffer.buffer(": unchanged\n\n"));
    }

    /** Half an event cannot be followed by another, so there the connection is broken instead. */
    @Override
    public void end(Throwable failure) {
        ended = true;
        if (!response.headWritten() || midEvent || response.closed()) {
            exchange.fail(failure);
        } else {
            response.end("event: error\ndata: " + Exchange.problemOf(exchange.report(failure)) + "\n\n");
        }
    }

    private CompletableFuture<Void> write(Buffer event) {
        if (!response.headWritten() && !ended) {
            response.setChunked(true)
                    .putHeader("Content-Type", "text/event-stream")
                    .putHeader("Cache-Control", "no-store")
                    .putHeader("X-Accel-Buffering", "no");
        }
        CompletableFuture<Void> gone = new CompletableFuture<>();
        writeFrom(event, 0, gone);
        return gone;
    }

    /** A write fails only when the client has left, which cancels the watch. */
    private void writeFrom(Buffer event, int offset, CompletableFuture<Void> gone) {
        if (ended || response.closed()) {
            return;
        }
        int end = Math.min(event.length(), offset + QueryRoute.SLICE);
        midEvent = end < event.length();
        response.write(event.slice(offset, end)).onSuccess(sent -> {
            if (end < event.length()) {
                writeFrom(event, end, gone);
            } else {
                gone.complete(null);
            }
        });
    }
}
