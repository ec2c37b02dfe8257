package dev.rekindle.core.coherence;

import com.google.common.base.Ticker;
import dev.rekindle.core.change.ReportedRows;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.WatchedColumns;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a ticket may have missed on its way to the matcher. Each is filed under the number of a
 * ruling published after it was matched: a node that had read that ruling has it in its result. Not thread-safe.
 */
final class RecentChanges {
    private final long maxSize;
    private final Deque<Change> changes = new ArrayDeque<>();
    private long size;
    private long forgottenUpTo = -1;

    private record Change(long ruling, long size, Function<Ticket, @Nullable Drop> effect) {}

    /** The size is in bytes, as {@link Sizes} counts them. */
    RecentChanges(long maxSize) {
        this.maxSize = maxSize;
    }

    void add(long ruling, Transaction transaction) {
        add(new Change(
                ruling,
                Sizes.of(transaction),
                ticket ->
                        ticket.snapshot().sees(transaction.id()) ? null : Drop.find(ticket.footprint(), transaction)));
    }

    void add(long ruling, Event.Announcement announcement, Drop.Kind kind) {
        Predicate<Ticket> covered = announcement.coverage();
        add(new Change(
                ruling,
                Sizes.OBJECT + 2 * Sizes.of(announcement.tables()),
                ticket -> covered.test(ticket) ? Drop.of(kind) : null));
    }

    /** It is spelled anew for each ticket, which may be the first to read one of its tables. */
    void add(long ruling, Event.RowsReported report) {
        add(new Change(ruling, Sizes.of(report), ticket -> {
            WatchedColumns own = new WatchedColumns(Ticker.systemTicker());
            own.add(ticket.footprint());
            return Drop.find(ticket.footprint(), ReportedRows.spelledFor(own, report.tables()));
        }));
    }

    /** Files under the last of a run of rulings what was filed under the first. */
    void postpone(long first, long last) {
        if (last <= first) {
            return;
        }
        Deque<Change> moved = new ArrayDeque<>();
        while (!changes.isEmpty() && changes.getLast().ruling() == first) {
            Change change = changes.removeLast();
            moved.addFirst(new Change(last, change.size(), change.effect()));
        }
        changes.addAll(moved);
        forgottenUpTo = forgottenUpTo == first ? last : forgottenUpTo;
    }

    /** Every ticket that is still on its way will be late. */
    void forget(long ruling) {
        changes.clear();
        size = 0;
        forgottenUpTo = ruling;
    }

    private void add(Change change) {
        changes.addLast(change);
        size += change.size();
        while (size > maxSize) {
            Change oldest = changes.removeFirst();
            size -= oldest.size();
            forgottenUpTo = oldest.ruling();
        }
    }

    /** What dropped the ticket's result before the ticket arrived: whatever revokes it, or else the earliest change. */
    @Nullable
    Drop replay(Ticket ticket) {
        long seen = ticket.progress().sequence();
        if (seen < forgottenUpTo) {
            return Drop.of(Drop.Kind.LATE_TICKET);
        }
        Drop missed = null;
        for (Iterator<Change> newestFirst = changes.descendingIterator(); newestFirst.hasNext(); ) {
            Change change = newestFirst.next();
            if (change.ruling() <= seen || (missed != null && !missed.isOfRows())) {
                break;
            }
            Drop drop = change.effect().apply(ticket);
            missed = drop == null ? missed : drop;
        }
        return missed;
    }
}
