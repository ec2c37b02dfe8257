package dev.rekindle.core.coherence;

import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.event.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Predicate;

/**
 * The changes that a ticket may have missed on its way to the matcher. Each is filed under the number of the first
 * ruling published after it was matched: a node that had read that ruling started its query later. Not thread-safe.
 */
final class RecentChanges {
    private final int capacity;
    private final Deque<Change> changes = new ArrayDeque<>();
    private long forgottenUpTo = -1;

    /** What happened to a ticket's data before the ticket arrived. */
    enum Missed {
        NOTHING,
        DATA,
        /** An announcement, or too much to tell. */
        ANYTHING
    }

    private record Change(long ruling, Predicate<Ticket> affects, Missed effect) {}

    RecentChanges(int capacity) {
        this.capacity = capacity;
    }

    void add(long ruling, Transaction transaction) {
        add(new Change(
                ruling,
                ticket -> !ticket.snapshot().sees(transaction.id())
                        && ticket.footprint().mayBeAffectedBy(transaction),
                Missed.DATA));
    }

    void add(long ruling, Event.Announcement announcement) {
        add(new Change(ruling, announcement::covers, Missed.ANYTHING));
    }

    private void add(Change change) {
        if (changes.size() == capacity) {
            forgottenUpTo = changes.removeFirst().ruling();
        }
        changes.addLast(change);
    }

    Missed replay(Ticket ticket) {
        long seen = ticket.progress().sequence();
        if (seen < forgottenUpTo) {
            return Missed.ANYTHING;
        }
        Missed missed = Missed.NOTHING;
        for (Iterator<Change> newestFirst = changes.descendingIterator(); newestFirst.hasNext(); ) {
            Change change = newestFirst.next();
            if (change.ruling() <= seen) {
                break;
            }
            if (missed != Missed.ANYTHING && change.affects().test(ticket)) {
                missed = change.effect();
            }
        }
        return missed;
    }
}
