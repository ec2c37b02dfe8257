package dev.rekindle.sources.capture;

import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.coherence.Epoch;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Numbers and sends one epoch's events. The epoch ends if the broker fails to take one. */
final class Outbox {
    private final String source;
    private final Epoch epoch;
    private final EventSink events;
    private final Consumer<Throwable> onFailure;
    private long sequence;

    Outbox(String source, Epoch epoch, EventSink events, Consumer<Throwable> onFailure) {
        this.source = source;
        this.epoch = epoch;
        this.events = events;
        this.onFailure = onFailure;
    }

    synchronized void committed(List<Transaction> transactions) {
        send(new Event.Committed(source, epoch, sequence++, transactions));
    }

    synchronized void checkpoint(long position, boolean settled) {
        send(new Event.Checkpoint(source, epoch, sequence++, position, settled));
    }

    private void send(Event event) {
        events.send(event)
                .whenComplete((sent, failure) -> Optional.ofNullable(failure).ifPresent(onFailure));
    }
}
