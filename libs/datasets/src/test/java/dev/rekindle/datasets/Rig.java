package dev.rekindle.datasets;

import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.store.BlobStore;
import dev.rekindle.datasets.store.DirectoryStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A repository and a store, and the processes that share them. */
public final class Rig implements AutoCloseable {
    public final Database database;
    public final BlobStore store;
    public final Datasets datasets;

    private final Path directory;
    private final List<Datasets> processes = new ArrayList<>();

    public Rig(Path directory) {
        this(
                directory,
                Database.embedded(directory.resolve("repository")),
                new DirectoryStore(directory.resolve("it's a=store")));
    }

    Rig(Path directory, Database database, BlobStore store) {
        this.directory = directory;
        this.database = database;
        this.store = store;
        datasets = another(store, 1L << 30);
    }

    /** Columns are written as {@code name:type}. */
    public static TableShape shape(List<String> key, String... columns) {
        return new TableShape(
                Stream.of(columns)
                        .map(column -> column.split(":", 2))
                        .map(parts -> new TableShape.Field(
                                parts[0], ColumnType.parse(parts[1]).orElseThrow(), false))
                        .toList(),
                key);
    }

    public Datasets another(BlobStore through, long localCopies) {
        Datasets process = new Datasets(
                database,
                through,
                new Datasets.Options(directory.resolve("work"), localCopies, 256L << 20, Datasets.GRACE));
        processes.add(process);
        return process;
    }

    public String newDataset() {
        String name = "d" + UUID.randomUUID();
        datasets.create(name);
        return name;
    }

    public Published publish(String name, Consumer<Publication> changes) {
        try (Publication publication = datasets.begin(name, new Cancellation())) {
            changes.accept(publication);
            return publication.commit();
        }
    }

    public Manifest manifest(String name) {
        try (Version version = datasets.open(name)) {
            return version.manifest();
        }
    }

    /** The rows of a query on {@code t}, which stands for the table, with bars between the values. */
    public List<String> ask(String name, String table, String sql) {
        return ask(datasets, manifest(name).table(table).orElseThrow(), sql);
    }

    public static List<String> ask(Datasets process, Table table, String sql) {
        try (Scan scan = process.scan(table);
                Duck duck = process.connect(new Cancellation())) {
            return duck.query(
                    "WITH t AS (FROM %s) SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::text, 'null') FROM (%s))"
                            .formatted(scan.relation(), sql),
                    row -> row.getString(1));
        }
    }

    /** As if this much time had passed in the repository. */
    public void age(int hours) {
        database.run(handle ->
                handle.execute("UPDATE rekindle_dataset_versions SET used = used - INTERVAL '%d' HOUR".formatted(hours))
                        + handle.execute("UPDATE rekindle_dataset_drafts SET expires = expires - INTERVAL '%d' HOUR"
                                .formatted(hours)));
    }

    @Override
    public void close() {
        processes.forEach(Datasets::close);
        store.close();
        database.close();
    }
}
