package dev.rekindle.datasets;

import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Datasets' versions and drafts in the repository, whose clock is the only one that they use. Every method blocks. */
final class Pointers {
    private final Database database;
    private final Duration grace;

    /** What must stay in a dataset's folder. */
    record Kept(List<String> manifests, Set<String> drafts) {}

    /** Rolls a publish back, because another came first. */
    static final class OvertakenException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    Pointers(Database database, Duration grace) {
        this.database = database;
        this.grace = grace;
    }

    Optional<Head> head(String name) {
        return database.run(
                handle -> handle.select("SELECT id, version, manifest FROM rekindle_datasets WHERE name = ?", name)
                        .map((row, context) -> new Head(row.getString(1), row.getLong(2), row.getString(3)))
                        .findOne());
    }

    Optional<String> manifestOf(String dataset, long version) {
        return database.run(handle -> handle.select(
                        "SELECT manifest FROM rekindle_dataset_versions WHERE dataset = ? AND version = ?",
                        dataset,
                        version)
                .mapTo(String.class)
                .findOne());
    }

    void keep(Head head) {
        database.run(handle -> use(handle, head));
    }

    void beginDraft(String dataset, String draft) {
        database.run(handle -> Drafts.begin(handle, dataset, draft, grace));
    }

    void keepDraft(String draft) {
        database.run(handle -> Drafts.extend(handle, draft, grace));
    }

    void endDraft(String draft) {
        database.run(handle -> Drafts.end(handle, draft));
    }

    /** Makes the manifest the version after {@code base}, and ends the draft whose files it lists. */
    static void swap(Handle handle, Head base, String manifest, String draft) {
        int moved = handle.execute(
                "UPDATE rekindle_datasets SET version = version + 1, manifest = ? WHERE id = ? AND version = ? AND name IS NOT NULL",
                manifest,
                base.id(),
                base.version());
        if (moved == 0) {
            throw new OvertakenException();
        }
        if (!Drafts.end(handle, draft)) {
            throw new RekindleException(
                    ErrorCode.CANCELLED,
                    "The publisher lost touch with the repository for too long, so its files are gone.");
        }
        use(handle, base);
        handle.execute(
                "INSERT INTO rekindle_dataset_versions VALUES (?, ?, ?, CURRENT_TIMESTAMP)",
                base.id(),
                base.version() + 1,
                manifest);
    }

    /** Lets go of the versions and drafts whose time is up, and gives the rest as they stood at one moment. */
    Kept expire(String dataset) {
        database.write(handle -> {
            Instant now = Database.now(handle);
            handle.execute(
                    "DELETE FROM rekindle_dataset_drafts WHERE dataset = ? AND expires < ?",
                    dataset,
                    Database.time(now));
            return handle.execute("""
                    DELETE FROM rekindle_dataset_versions WHERE dataset = ? AND used < ?
                    AND version < (SELECT CASE WHEN name IS NULL THEN version + 1 ELSE version END
                                   FROM rekindle_datasets WHERE id = ?)""", dataset, Database.time(now.minus(grace)), dataset);
        });
        // Drafts are read first, since a publish moves files from a draft to a version.
        return database.run(handle -> {
            Set<String> drafts = handle.select("""
                            SELECT d.id FROM rekindle_dataset_drafts d LEFT JOIN rekindle_uploads u ON u.id = d.id
                            WHERE d.dataset = ? AND u.outcome IS NULL""", dataset).mapTo(String.class).set();
            List<String> manifests = handle.select(
                            "SELECT manifest FROM rekindle_dataset_versions WHERE dataset = ?", dataset)
                    .mapTo(String.class)
                    .list();
            return new Kept(manifests, drafts);
        });
    }

    void forgetIfDeleted(String dataset) {
        database.run(
                handle -> handle.execute("DELETE FROM rekindle_datasets WHERE id = ? AND name IS NULL", dataset) > 0
                        && handle.execute("DELETE FROM rekindle_dataset_drafts WHERE dataset = ?", dataset) > 0);
    }

    private static int use(Handle handle, Head head) {
        return handle.execute(
                "UPDATE rekindle_dataset_versions SET used = CURRENT_TIMESTAMP WHERE dataset = ? AND version = ?",
                head.id(),
                head.version());
    }
}
