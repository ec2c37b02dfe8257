package dev.rekindle.datasets;

import dev.rekindle.catalog.repository.Database;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;

/** A draft's row keeps its files, whose names start with its id, from being swept away before they are published. */
public final class Drafts {
    private Drafts() {}

    public static boolean begin(Handle handle, String dataset, String draft, Duration life) {
        return handle.execute("INSERT INTO rekindle_dataset_drafts VALUES (?, ?, ?)", draft, dataset, in(handle, life))
                > 0;
    }

    /** False if it is gone. Otherwise its row is locked until the transaction ends. */
    public static boolean extend(Handle handle, String draft, Duration life) {
        return handle.execute("UPDATE rekindle_dataset_drafts SET expires = ? WHERE id = ?", in(handle, life), draft)
                > 0;
    }

    /** False if it was gone already. */
    public static boolean end(Handle handle, String draft) {
        return handle.execute("DELETE FROM rekindle_dataset_drafts WHERE id = ?", draft) > 0;
    }

    static String newBlob(String dataset, String draft, String extension) {
        return dataset + "/" + draft + "_" + UUID.randomUUID() + "." + extension;
    }

    /** Empty for a name that no draft has made. */
    static Optional<String> owning(String blob) {
        int end = blob.indexOf('_');
        int start = blob.indexOf('/') + 1;
        return end < start ? Optional.empty() : Optional.of(blob.substring(start, end));
    }

    private static Argument in(Handle handle, Duration time) {
        return Database.time(Database.now(handle).plus(time));
    }
}
