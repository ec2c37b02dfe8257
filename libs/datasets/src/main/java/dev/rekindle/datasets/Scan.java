package dev.rekindle.datasets;

import static java.util.Objects.requireNonNull;

import dev.rekindle.datasets.store.LocalFiles;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Some of a table's files, on local disk until this is closed. */
public final class Scan implements AutoCloseable {
    /** No column's name starts with a space. */
    static final String FILE = " file";

    private final Table table;
    private final Map<String, DataFile> byPath = new LinkedHashMap<>();
    private final LocalFiles.Hold hold;

    Scan(LocalFiles local, Table table) {
        this.table = table;
        table.files().forEach(file -> byPath.put(local.pathOf(file.name()).toString(), file));
        hold = local.hold(table.files().stream().collect(Collectors.toMap(DataFile::name, DataFile::bytes)));
    }

    /** What to write after FROM. */
    public String relation() {
        return relation("");
    }

    /** With a further column, {@link #FILE}, for {@link #fileAt}. It needs at least one file. */
    String relationWithFiles() {
        return relation(", filename = " + Duck.literal(FILE));
    }

    DataFile fileAt(String path) {
        return requireNonNull(byPath.get(path));
    }

    @Override
    public void close() {
        hold.close();
    }

    private String relation(String options) {
        if (byPath.isEmpty()) {
            return table.shape().columns().stream()
                    .map(column -> "CAST(NULL AS %s) AS %s".formatted(column.type(), Duck.quoted(column.name())))
                    .collect(Collectors.joining(", ", "(SELECT ", " WHERE false)"));
        }
        return byPath.keySet().stream()
                .map(Duck::literal)
                .collect(Collectors.joining(", ", "read_parquet([", "], hive_partitioning = false" + options + ")"));
    }
}
