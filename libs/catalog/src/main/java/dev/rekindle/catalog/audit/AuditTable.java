package dev.rekindle.catalog.audit;

import com.google.common.collect.Lists;
import dev.rekindle.catalog.repository.Database;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** The audit log's rows. */
public final class AuditTable {
    private static final int MAX_NAME = 320;
    private static final int MAX_DETAIL = 8_000;
    private static final int BATCH = 2_000;

    /** Ids rise in the order in which records were written. */
    public record Entry(long id, AuditRecord record) {}

    private AuditTable() {}

    public static void insert(Handle handle, List<AuditRecord> records) {
        for (List<AuditRecord> part : Lists.partition(records, BATCH)) {
            try (PreparedBatch batch = handle.prepareBatch("""
                    INSERT INTO rekindle_audit (happened, type, principal, assumed, action, target, detail, occurrences)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?)""")) {
                part.forEach(record -> batch.bind(0, Database.time(record.time()))
                        .bind(1, record.type().name())
                        .bind(2, fitted(record.principal(), MAX_NAME))
                        .bind(3, fitted(record.assumed(), MAX_NAME))
                        .bind(4, record.action())
                        .bind(5, fitted(record.target(), MAX_NAME))
                        .bind(6, fitted(record.detail(), MAX_DETAIL))
                        .bind(7, record.count())
                        .add());
                batch.execute();
            }
        }
    }

    static List<Entry> select(Handle handle, AuditFilter filter) {
        Map<String, @Nullable Object> conditions = new LinkedHashMap<>();
        conditions.put("type = ?", filter.type() == null ? null : filter.type().name());
        conditions.put("? IN (principal, assumed)", fitted(filter.principal(), MAX_NAME));
        conditions.put("action = ?", fitted(filter.action(), MAX_NAME));
        conditions.put("target = ?", fitted(filter.target(), MAX_NAME));
        conditions.put("happened >= ?", filter.since() == null ? null : Database.time(filter.since()));
        conditions.put("happened < ?", filter.until() == null ? null : Database.time(filter.until()));
        conditions.put("id < ?", filter.before());
        conditions.values().removeIf(Objects::isNull);
        String where = conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions.keySet());
        return handle.select(
                        "SELECT * FROM rekindle_audit" + where + " ORDER BY id DESC LIMIT " + filter.limit(),
                        conditions.values().toArray())
                .map((row, context) -> new Entry(
                        row.getLong("id"),
                        new AuditRecord(
                                row.getObject("happened", OffsetDateTime.class).toInstant(),
                                AuditRecord.Type.valueOf(row.getString("type")),
                                row.getString("principal"),
                                row.getString("assumed"),
                                row.getString("action"),
                                row.getString("target"),
                                row.getString("detail"),
                                row.getLong("occurrences"))))
                .list();
    }

    /** Deletes up to {@code limit} of the records from before a time, and says how many. */
    static int deleteOlder(Handle handle, Instant time, int limit) {
        return handle.execute(
                "DELETE FROM rekindle_audit WHERE id IN (SELECT id FROM rekindle_audit WHERE happened < ? LIMIT %d)"
                        .formatted(limit),
                Database.time(time));
    }

    /** Deletes up to {@code limit} of the refusals that come before the newest {@code kept}. */
    static int deleteRefusalsBeyond(Handle handle, int kept, int limit) {
        return handle.execute("""
                DELETE FROM rekindle_audit WHERE id IN (
                    SELECT id FROM rekindle_audit WHERE type = 'REFUSAL' ORDER BY id DESC LIMIT %d OFFSET %d)""".formatted(limit, kept));
    }

    /** One record that is refused would hold up all the others. */
    private static @Nullable String fitted(@Nullable String text, int length) {
        return text == null ? null : Database.fitted(text, length);
    }
}
