package dev.rekindle.core.event;

import java.util.concurrent.CompletableFuture;

/** Publishes events in the order of the calls, and never blocks. */
public interface EventSink {
    /** Completes when the broker has the event. After a failure it may or may not arrive. */
    CompletableFuture<Void> send(Event event);
}
