package dev.rekindle.datasets.push;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.datasets.Drafts;
import dev.rekindle.datasets.Stored;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Uploads and their chunks in the repository. A change to either first locks the upload's draft. */
final class UploadRows {
    private static final String LIVE = """
            FROM rekindle_uploads u JOIN rekindle_dataset_drafts d ON d.id = u.id JOIN rekindle_datasets s ON s.id = d.dataset
            WHERE d.expires > CURRENT_TIMESTAMP AND s.name IS NOT NULL""";

    private final Handle handle;

    /** Of some chunks. */
    record Sizes(long count, long received, long stored) {}

    UploadRows(Handle handle) {
        this.handle = handle;
    }

    Upload get(String id) {
        return select("u.id = ?", id).stream().findFirst().orElseThrow(UploadRows::missing);
    }

    /** Puts off its expiry, and gives it as it stands under the lock. */
    Upload lock(String id, Duration expiry) {
        get(id);
        if (!Drafts.extend(handle, id, expiry)) {
            throw missing();
        }
        return get(id);
    }

    List<Upload> on(String datasetId) {
        return select("d.dataset = ? AND u.outcome IS NULL", datasetId);
    }

    /** Locks the dataset, so that two cannot be opened under one name. */
    @Nullable
    Upload named(String datasetId, String owner, String name) {
        handle.select("SELECT id FROM rekindle_datasets WHERE id = ? FOR UPDATE", datasetId)
                .mapTo(String.class)
                .list();
        return select("d.dataset = ? AND u.owner = ? AND u.name = ?", datasetId, owner, name).stream()
                .findFirst()
                .orElse(null);
    }

    long openFor(String owner) {
        return handle.select("SELECT count(*) " + LIVE + " AND u.outcome IS NULL AND u.owner = ?", owner)
                .mapTo(long.class)
                .one();
    }

    void insert(String id, String datasetId, String owner, Upload.Terms terms, Duration expiry) {
        Drafts.begin(handle, datasetId, id, expiry);
        handle.execute(
                "INSERT INTO rekindle_uploads (id, owner, name, terms) VALUES (?, ?, ?, ?)",
                id,
                owner,
                terms.name(),
                Stored.write(terms));
    }

    void finish(String id, Upload.Outcome outcome) {
        handle.execute("UPDATE rekindle_uploads SET outcome = ? WHERE id = ?", Stored.write(outcome), id);
    }

    List<Chunk> chunks(String id) {
        return handle.select(
                        "SELECT chunk FROM rekindle_upload_chunks WHERE upload = ? ORDER BY table_name, length(name), name",
                        id)
                .map((row, context) -> Stored.read(row.getString(1), Chunk.class))
                .list();
    }

    Optional<Chunk> chunk(String id, String table, String name) {
        return handle.select(
                        "SELECT chunk FROM rekindle_upload_chunks WHERE upload = ? AND table_name = ? AND name = ?",
                        id,
                        table,
                        name)
                .map((row, context) -> Stored.read(row.getString(1), Chunk.class))
                .findOne();
    }

    void put(String id, Chunk chunk) {
        remove(id, chunk.table(), chunk.name());
        handle.execute(
                "INSERT INTO rekindle_upload_chunks VALUES (?, ?, ?, ?, ?, ?)",
                id,
                chunk.table(),
                chunk.name(),
                chunk.wasTaken() ? chunk.received() : 0,
                chunk.stored(),
                Stored.write(chunk));
    }

    void remove(String id, String table, String name) {
        handle.execute(
                "DELETE FROM rekindle_upload_chunks WHERE upload = ? AND table_name = ? AND name = ?", id, table, name);
    }

    Sizes sizesOf(String id) {
        return sizes("upload = ?", id);
    }

    /** Of the user's uploads that are open. */
    Sizes sizesFor(String owner) {
        return sizes("upload IN (SELECT u.id " + LIVE + " AND u.outcome IS NULL AND u.owner = ?)", owner);
    }

    static RekindleException missing() {
        return new RekindleException(ErrorCode.NOT_FOUND, "You have no such upload. It may have expired.");
    }

    private Sizes sizes(String condition, String value) {
        return handle.select(
                        "SELECT count(*), sum(received), sum(stored) FROM rekindle_upload_chunks WHERE " + condition,
                        value)
                .map((row, context) -> new Sizes(row.getLong(1), row.getLong(2), row.getLong(3)))
                .one();
    }

    private List<Upload> select(String condition, Object... values) {
        return handle.select(
                        "SELECT u.id, d.dataset, u.owner, d.expires, u.terms, u.outcome " + LIVE + " AND " + condition
                                + " ORDER BY d.expires",
                        values)
                .map((row, context) -> new Upload(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getObject(4, OffsetDateTime.class).toInstant(),
                        Stored.read(row.getString(5), Upload.Terms.class),
                        row.getString(6) == null ? null : Stored.read(row.getString(6), Upload.Outcome.class)))
                .list();
    }
}
