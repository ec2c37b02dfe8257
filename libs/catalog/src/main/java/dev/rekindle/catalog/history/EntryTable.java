package dev.rekindle.catalog.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** The rows of the history's entries. Whoever writes must hold the {@link #lock}. */
final class EntryTable {
    private static final int BATCH = 500;
    private static final int ROW_WEIGHT = 400;
    private static final ObjectMapper JSON = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE);

    record Stored(HistoryEntry entry, int weight) {}

    private EntryTable() {}

    /** Keeps out every other writer until the transaction ends. Returns at least what the entries weigh. */
    static long lock(Handle handle) {
        return handle.select("SELECT weight FROM rekindle_history_size FOR UPDATE")
                .mapTo(long.class)
                .one();
    }

    /** By id. The condition has {@code <values>} in it. */
    static Map<String, Stored> where(Handle handle, String condition, Collection<String> values) {
        Map<String, Stored> found = new HashMap<>();
        for (List<String> part : Iterables.partition(values, BATCH)) {
            handle.select("SELECT document, weight FROM rekindle_history WHERE " + condition)
                    .bindList("values", part)
                    .map((row, context) -> new Stored(read(row.getString(1), HistoryEntry.class), row.getInt(2)))
                    .forEach(stored -> found.put(stored.entry().id(), stored));
        }
        return found;
    }

    /**
     * Writes entries, and deletes those that have no readers.
     *
     * @param before those of them that are stored
     * @param now null to leave the time of stored ones as it is
     */
    static void put(
            Handle handle, Collection<HistoryEntry> entries, Map<String, Stored> before, @Nullable Instant now) {
        long growth = 0;
        for (List<HistoryEntry> part : Iterables.partition(entries, BATCH)) {
            try (PreparedBatch inserts = handle.prepareBatch("""
                            INSERT INTO rekindle_history (cache_key, span, touched, weight, document, id, source, shape)
                            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""");
                    PreparedBatch updates = handle.prepareBatch("""
                            UPDATE rekindle_history SET cache_key = ?, span = ?, touched = GREATEST(touched, ?), weight = ?,
                              document = ? WHERE id = ?""")) {
                for (HistoryEntry entry : part) {
                    if (!entry.readers().isEmpty()) {
                        growth += add(entry, before.get(entry.id()), now, inserts, updates);
                    }
                }
                List.of(inserts, updates).forEach(EntryTable::run);
            }
            indexUsers(handle, part, before);
        }
        delete(
                handle,
                entries.stream()
                        .filter(entry -> entry.readers().isEmpty())
                        .map(HistoryEntry::id)
                        .toList());
        handle.execute("UPDATE rekindle_history_size SET weight = weight + ?", growth);
    }

    static void delete(Handle handle, List<String> ids) {
        for (List<String> part : Lists.partition(ids, BATCH)) {
            handle.createUpdate("DELETE FROM rekindle_history WHERE id IN (<ids>)")
                    .bindList("ids", part)
                    .execute();
        }
    }

    static <T> T read(String document, Class<T> type) {
        try {
            return JSON.readValue(document, type);
        } catch (JsonProcessingException unreadable) {
            // Its message would quote the query.
            throw new RekindleException(
                    ErrorCode.REPOSITORY_UNAVAILABLE, "The history holds a row that this version cannot read.");
        }
    }

    static String write(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns how much heavier the table gets. */
    private static int add(
            HistoryEntry entry,
            @Nullable Stored stored,
            @Nullable Instant now,
            PreparedBatch inserts,
            PreparedBatch updates) {
        String document = write(entry);
        int weight = ROW_WEIGHT + document.getBytes(UTF_8).length;
        PreparedBatch batch = (stored == null ? inserts : updates)
                .bind(0, entry.key())
                .bind(1, entry.demand().span().toSeconds())
                .bind(2, now == null ? 0 : now.getEpochSecond())
                .bind(3, weight)
                .bind(4, document)
                .bind(5, entry.id());
        (stored == null ? batch.bind(6, entry.source()).bind(7, entry.shape()) : batch).add();
        return weight - (stored == null ? 0 : stored.weight());
    }

    private static void indexUsers(Handle handle, List<HistoryEntry> entries, Map<String, Stored> before) {
        try (PreparedBatch gone = handle.prepareBatch("DELETE FROM rekindle_history_users WHERE name = ? AND id = ?");
                PreparedBatch come = handle.prepareBatch("INSERT INTO rekindle_history_users VALUES (?, ?)")) {
            for (HistoryEntry entry : entries) {
                Stored stored = before.get(entry.id());
                Set<String> were = stored == null ? Set.of() : stored.entry().users();
                Set<String> are = entry.users();
                Sets.difference(were, are).forEach(name -> gone.add(name, entry.id()));
                Sets.difference(are, were).forEach(name -> come.add(name, entry.id()));
            }
            List.of(gone, come).forEach(EntryTable::run);
        }
    }

    private static void run(PreparedBatch batch) {
        if (batch.size() > 0) {
            batch.execute();
        }
    }
}
