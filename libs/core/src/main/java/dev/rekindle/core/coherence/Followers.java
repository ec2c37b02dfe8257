package dev.rekindle.core.coherence;

import com.google.common.base.Ticker;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.WatchedColumns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tickets that {@linkplain Ticket#follows follow} tables. Each has a lease, since its node may die. */
final class Followers {
    private final WatchedColumns watched;
    private final Ticker ticker;
    private final Map<FillToken, Long> renewedAt = new HashMap<>();
    private final Multiset<TableName> tables = HashMultiset.create();

    Followers(WatchedColumns watched, Ticker ticker) {
        this.watched = watched;
        this.ticker = ticker;
    }

    void add(Ticket ticket) {
        renew(ticket);
        for (Ticket.Followed followed : ticket.follows()) {
            tables.add(followed.table());
            watched.count(followed.table(), followed.columns(), 1);
        }
    }

    void renew(Ticket ticket) {
        if (!ticket.follows().isEmpty()) {
            renewedAt.put(ticket.token(), ticker.read());
        }
    }

    void remove(Ticket ticket) {
        renewedAt.remove(ticket.token());
        for (Ticket.Followed followed : ticket.follows()) {
            tables.remove(followed.table());
            watched.count(followed.table(), followed.columns(), -1);
        }
    }

    List<FillToken> lapsed() {
        long oldest = ticker.read() - Ticket.LEASE.toNanos();
        return List.copyOf(
                Maps.filterValues(renewedAt, moment -> moment < oldest).keySet());
    }

    /** The commits that changed a followed table, without their other changes. They stop at one that may have changed any table. */
    List<Transaction> deltasIn(List<Transaction> commits) {
        return tables.isEmpty()
                ? List.of()
                : commits.stream()
                        .takeWhile(commit -> !commit.anyTable())
                        .map(this::cutDown)
                        .filter(commit -> !commit.changes().isEmpty())
                        .toList();
    }

    private Transaction cutDown(Transaction commit) {
        List<TableChanges> followed = commit.changes().stream()
                .filter(changes -> tables.contains(changes.table()))
                .toList();
        return new Transaction(commit.id(), commit.position(), followed, false);
    }
}
