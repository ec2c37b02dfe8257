package dev.rekindle.flows;

import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Progress;
import dev.rekindle.core.coherence.Ticket;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.CacheKey;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells when some tables have changed and settled. It keeps a ticket on them, with no result behind it, so it hears whatever
 * would drop a cached result, however the source is tracked. Any time without a valid ticket counts as a change.
 * For one thread.
 */
public final class ChangeWatch {
    /** A ticket that has had no verdict by then was revoked or lost. */
    private static final long PATIENCE = Duration.ofSeconds(3).toNanos();

    private final String source;
    private final Ledger ledger;
    private final EventSink events;
    private final Timing timing;
    private Set<TableName> tables = Set.of();
    private Set<Footprint.Definition> definitions = Set.of();
    private @Nullable FillToken held;
    private @Nullable FillToken pending;
    private long openedAt;
    private boolean due = true;
    private boolean heard;
    private boolean refused;
    private long firstChange;
    private long lastChange;

    /**
     * How long it waits.
     *
     * @param settle for no further change
     * @param maxWait from the first change, if they go on
     * @param renewal before it takes a new ticket, since one that nobody reads may be let go
     */
    public record Timing(Duration settle, Duration maxWait, Duration renewal) {}

    public ChangeWatch(String source, Ledger ledger, EventSink events, Timing timing, long now) {
        this.source = source;
        this.ledger = ledger;
        this.events = events;
        this.timing = timing;
        lastChange = now;
    }

    /** Only a stream checks definitions. Elsewhere old ones would end the results that ran under the new. */
    public void watch(Set<TableName> read, Set<Footprint.Definition> readUnder) {
        Set<Footprint.Definition> checked = ledger.tracking().isStream() ? readUnder : Set.of();
        if (!read.equals(tables) || !checked.equals(definitions)) {
            tables = read;
            definitions = checked;
            due = true;
            close();
        }
        refused = false;
    }

    /** Whether a ticket has been refused since {@link #watch}, as each is once a definition has changed. */
    public boolean isRefused() {
        return refused;
    }

    /** Call it several times a second, with the ledger's time. Returns whether to load now. */
    public boolean tick(long now) {
        if (held != null && !ledger.isValid(held)) {
            release(held);
            held = null;
            changed(now);
        }
        FillToken asked = pending;
        if (asked != null && ledger.isValid(asked)) {
            release(held);
            held = asked;
            pending = null;
        } else if (asked != null && (ledger.stands(asked) || now - openedAt > PATIENCE)) {
            refused |= !ledger.stands(asked);
            release(asked);
            pending = null;
            if (held == null) {
                changed(now);
            }
        }
        if (pending == null
                && (held == null || now - openedAt > timing.renewal().toNanos())) {
            open(now);
        }
        boolean settled =
                due && held != null && now - lastChange >= timing.settle().toNanos();
        if (settled || (heard && now - firstChange >= timing.maxWait().toNanos())) {
            due = held == null;
            heard = false;
            return true;
        }
        return false;
    }

    public void close() {
        release(held);
        release(pending);
        held = null;
        pending = null;
    }

    private void changed(long now) {
        firstChange = heard ? firstChange : now;
        lastChange = now;
        heard = true;
        due = true;
    }

    private void open(long now) {
        Progress progress = ledger.progress();
        if (progress != null && !tables.isEmpty() && ledger.isTrackingAt(now)) {
            FillToken token = FillToken.next();
            Footprint footprint = new Footprint(tables, List.copyOf(definitions), false);
            events.send(new Event.TicketOpened(
                    source,
                    new Ticket(new CacheKey("flow:" + token), token, footprint, progress, Snapshot.SEES_NOTHING)));
            pending = token;
            openedAt = now;
        }
    }

    private void release(@Nullable FillToken token) {
        if (token != null) {
            events.send(new Event.TicketReleased(source, token));
        }
    }
}
