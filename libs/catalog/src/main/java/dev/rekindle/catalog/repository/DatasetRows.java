package dev.rekindle.catalog.repository;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.kinds.Kinds;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Begins and ends a dataset's life. Each life has its own id, so a name that is used again starts empty. */
public final class DatasetRows {
    /** One that has been deleted, and still has files, has no name. */
    public record Row(String id, @Nullable String name) {}

    private DatasetRows() {}

    public static List<Row> all(Database database) {
        return database.run(handle -> handle.select("SELECT id, name FROM rekindle_datasets")
                .map((row, context) -> new Row(row.getString(1), row.getString(2)))
                .list());
    }

    /** In the transaction that makes the change. */
    static void follow(Handle handle, Catalog before, Change change) {
        change.deletes().stream()
                .filter(id -> id.kind().equals(Kinds.DATASET.name()))
                .forEach(id -> delete(handle, id.name()));
        change.puts().stream()
                .filter(entity -> entity.kind().equals(Kinds.DATASET)
                        && before.find(entity.id()).isEmpty())
                .forEach(entity -> create(handle, entity.name()));
    }

    public static void create(Handle handle, String name) {
        handle.execute(
                "INSERT INTO rekindle_datasets (id, name, version) VALUES (?, ?, 0)",
                UUID.randomUUID().toString(),
                name);
    }

    /** Its files stay for those who are still reading them. */
    public static void delete(Handle handle, String name) {
        handle.select("SELECT id FROM rekindle_datasets WHERE name = ? FOR UPDATE", name)
                .mapTo(String.class)
                .findOne()
                .ifPresent(id -> {
                    handle.execute("UPDATE rekindle_datasets SET name = NULL WHERE id = ?", id);
                    handle.execute(
                            "UPDATE rekindle_dataset_versions SET used = CURRENT_TIMESTAMP WHERE dataset = ?", id);
                });
    }
}
