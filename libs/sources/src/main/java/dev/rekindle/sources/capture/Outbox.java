package dev.rekindle.sources.capture;

import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.coherence.Epoch;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Numbers and sends one epoch's events. The epoch ends if the broker fails to take one. */
final class Outbox {
    /** By {@link Sizes}, which overstates the JSON. A broker takes 1 MB by default. */
    static final int MAX_EVENT_SIZE = 512 * 1024;

    private static final int MAX_UNSENT_BYTES = 16 << 20;

    private final Semaphore room = new Semaphore(MAX_UNSENT_BYTES);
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

    /** Waits while too much is on its way to the broker. */
    void committed(List<Transaction> transactions) throws InterruptedException {
        List<Transaction> event = new ArrayList<>();
        int eventSize = 0;
        for (Transaction detailed : transactions) {
            Transaction transaction = fitted(detailed);
            int size = (int) Sizes.of(transaction);
            if (eventSize + size > MAX_EVENT_SIZE) {
                committed(event, eventSize);
                event = new ArrayList<>();
                eventSize = 0;
            }
            event.add(transaction);
            eventSize += size;
        }
        if (!event.isEmpty()) {
            committed(event, eventSize);
        }
    }

    synchronized void checkpoint(long position, boolean settled) {
        send(new Event.Checkpoint(source, epoch, sequence++, position, settled), 0);
    }

    private void committed(List<Transaction> transactions, int size) throws InterruptedException {
        room.acquire(size);
        synchronized (this) {
            send(new Event.Committed(source, epoch, sequence++, transactions), size);
        }
    }

    private static Transaction fitted(Transaction transaction) {
        if (Sizes.of(transaction) <= MAX_EVENT_SIZE) {
            return transaction;
        }
        Transaction tables =
                new Transaction(transaction.id(), transaction.position(), transaction.tables(), transaction.anyTable());
        return Sizes.of(tables) <= MAX_EVENT_SIZE
                ? tables
                : new Transaction(transaction.id(), transaction.position(), List.of(), true);
    }

    private void send(Event event, int size) {
        events.send(event).whenComplete((sent, failure) -> {
            room.release(size);
            Optional.ofNullable(failure).ifPresent(onFailure);
        });
    }
}
