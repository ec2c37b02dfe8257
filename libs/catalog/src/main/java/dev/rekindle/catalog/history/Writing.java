package dev.rekindle.catalog.history;

import com.google.common.collect.Sets;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.query.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Adds arrivals to the history in one transaction, which holds the history's lock. */
final class Writing {
    private final Handle handle;
    private final Instant now;
    private final Duration retention;
    private final BiPredicate<EntityId, Long> forgotten;

    Writing(Handle handle, Arrivals arrivals, Duration retention) {
        this.handle = handle;
        this.now = Database.now(handle);
        this.retention = retention;
        LongStream ofReads = arrivals.parts.values().stream()
                .flatMap(part -> part.entries.values().stream())
                .flatMap(entry -> entry.readers().stream())
                .mapToLong(Reader::revision);
        LongStream ofClaims = arrivals.claims.values().stream().mapToLong(Arrivals.Claimed::revision);
        long oldest = LongStream.concat(ofReads, ofClaims).min().orElse(Long.MAX_VALUE);
        this.forgotten = Forgetting.since(handle, oldest);
    }

    void add(String source, Arrivals.Part part) {
        Map<String, EntryTable.Stored> stored = EntryTable.where(handle, "id IN (<values>)", part.entries.keySet());
        Map<String, HistoryEntry> next = new HashMap<>();
        long saved = 0;
        for (HistoryEntry arrived : part.entries.values()) {
            HistoryEntry kept = arrived.without(reader -> isForgotten(source, reader));
            EntryTable.Stored before = stored.get(kept.id());
            HistoryEntry entry = before == null ? kept : before.entry().then(kept);
            saved += kept.usage().spared() * entry.cost().micros();
            next.put(entry.id(), entry.within(retention));
        }
        next.replaceAll((id, entry) -> entry.withDrops(part.dropsByKey.getOrDefault(entry.key(), Timeline.EMPTY)));
        EntryTable.put(handle, next.values(), stored, now);

        Map<String, EntryTable.Stored> unread =
                EntryTable.where(handle, "cache_key IN (<values>)", part.dropsByKey.keySet());
        List<HistoryEntry> dropped = unread.values().stream()
                .map(EntryTable.Stored::entry)
                .filter(entry -> !next.containsKey(entry.id()))
                .map(entry -> entry.withDrops(part.dropsByKey.getOrDefault(entry.key(), Timeline.EMPTY)))
                .toList();
        EntryTable.put(handle, dropped, unread, null);

        for (long day : Sets.union(part.usageByDay.keySet(), part.dropsByDay.keySet())) {
            Usage usage = part.usageByDay.getOrDefault(day, Usage.NONE);
            addTotals(source, day, new Totals(usage, saved, part.dropsByDay.getOrDefault(day, Map.of())));
            saved = 0;
        }
    }

    void add(String user, Arrivals.Claimed claimed) {
        handle.execute("DELETE FROM rekindle_history_claims WHERE name = ?", user);
        if (!forgotten.test(Kinds.USER.id(user), claimed.revision())) {
            handle.execute(
                    "INSERT INTO rekindle_history_claims VALUES (?, ?, ?, ?, ?)",
                    user,
                    claimed.claims().provider(),
                    claimed.seen(),
                    now.getEpochSecond(),
                    EntryTable.write(claimed.claims()));
        }
    }

    void counted(String sender, long sequence) {
        handle.execute("DELETE FROM rekindle_history_senders WHERE name = ?", sender);
        handle.execute("INSERT INTO rekindle_history_senders VALUES (?, ?, ?)", sender, sequence, now.getEpochSecond());
    }

    private boolean isForgotten(String source, Reader reader) {
        return Stream.of(Kinds.SOURCE.id(source), Kinds.USER.id(reader.login()), Kinds.USER.id(reader.user()))
                .anyMatch(id -> forgotten.test(id, reader.revision()));
    }

    private void addTotals(String source, long day, Totals more) {
        String ofDay = " FROM rekindle_history_days WHERE source = ? AND epoch_day = ?";
        Totals before = handle.select("SELECT document" + ofDay, source, day)
                .mapTo(String.class)
                .findOne()
                .map(document -> EntryTable.read(document, Totals.class))
                .orElse(Totals.NONE);
        handle.execute("DELETE" + ofDay, source, day);
        handle.execute(
                "INSERT INTO rekindle_history_days VALUES (?, ?, ?)", source, day, EntryTable.write(before.plus(more)));
    }
}
