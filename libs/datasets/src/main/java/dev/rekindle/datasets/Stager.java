package dev.rekindle.datasets;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.datasets.store.Disk;
import dev.rekindle.datasets.store.LocalFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes rows as Parquet files of a draft, and stores them. No value changes on the way. */
public final class Stager {
    /** Small enough that rewriting one for an upsert is quick. */
    static final int FILE_ROWS = 4 * Table.USUAL_ROW_GROUP;

    static final long FILE_BYTES = 64L << 20;

    /** Deltas are quicker to write and to read than a large dictionary, or than compressing plain values. */
    private static final String ENCODING = "PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 8192";

    private final Duck duck;
    private final Disk disk;
    private final LocalFiles local;
    private final String dataset;
    private final String draft;

    private record Written(Path path, long rows, long bytes, Map<?, ?> statistics) {}

    Stager(Duck duck, Disk disk, LocalFiles local, String dataset, String draft) {
        this.duck = duck;
        this.disk = disk;
        this.local = local;
        this.dataset = dataset;
        this.draft = draft;
    }

    /**
     * Columns are matched by name, and one that the query lacks is NULL. A value of another type must come back the same
     * from the column's. Files keep the query's order roughly, so order it by what later changes will pick out.
     */
    public Table stage(TableShape shape, int rowGroupSize, String select) {
        return write(new Table(shape, rowGroupSize, List.of()), conformed(shape, select), true);
    }

    /** As {@link #stage}, as one file. */
    public Table stageWhole(TableShape shape, String select) {
        return stageWhole(shape, Table.USUAL_ROW_GROUP, select);
    }

    Table stageWhole(TableShape shape, int rowGroupSize, String select) {
        return write(new Table(shape, rowGroupSize, List.of()), conformed(shape, select), false);
    }

    /** The query must give exactly the columns of {@code like}. */
    Table write(Table like, String select, boolean split) {
        Path target = disk.newPath();
        String splitting = split
                ? ", ROW_GROUPS_PER_FILE %d, FILE_SIZE_BYTES %d"
                        .formatted(Math.max(1, FILE_ROWS / Math.max(2_048, like.rowGroupSize())), FILE_BYTES)
                : "";
        try {
            List<Written> written = duck.query(
                    "COPY (%s\n) TO %s (FORMAT parquet, ROW_GROUP_SIZE %d, RETURN_STATS, %s%s)"
                            .formatted(select, Duck.literal(target), like.rowGroupSize(), ENCODING, splitting),
                    row -> new Written(
                            Path.of(row.getString("filename")),
                            row.getLong("count"),
                            row.getLong("file_size_bytes"),
                            (Map<?, ?>) row.getObject("column_statistics")));
            return like.with(written.stream()
                    .filter(file -> file.rows() > 0)
                    .map(file -> store(like.shape(), file))
                    .toList());
        } finally {
            Disk.remove(target);
        }
    }

    private DataFile store(TableShape shape, Written file) {
        Map<String, Bounds> bounds = new LinkedHashMap<>();
        for (TableShape.Field column : shape.columns()) {
            Map<?, ?> seen = (Map<?, ?>) requireNonNull(file.statistics().get(Duck.quoted(column.name())));
            long nulls = Long.parseLong(String.valueOf(seen.get("null_count")));
            if (nulls > 0 && column.required()) {
                throw new RekindleException(
                        ErrorCode.BAD_DATA, "Column %s needs a value in every row.".formatted(column.name()));
            }
            ValueType type = column.type().valueType();
            if (type != null) {
                Bounds.of(type, (String) seen.get("min"), (String) seen.get("max"), file.rows(), nulls)
                        .ifPresent(known -> bounds.put(column.name(), known));
            }
        }
        String name = Drafts.newBlob(dataset, draft, "parquet");
        local.put(name, file.path(), file.bytes());
        return new DataFile(name, file.rows(), file.bytes(), bounds);
    }

    private String conformed(TableShape shape, String select) {
        Map<String, String> given = new HashMap<>();
        duck.describe(select)
                .forEach((name, type) -> given.put(
                        shape.column(name)
                                .orElseThrow(() -> new RekindleException(
                                        ErrorCode.BAD_DATA, "The table has no column named %s.".formatted(name)))
                                .name(),
                        type));
        return shape.columns().stream()
                .map(column -> converted(column, given.get(column.name())) + " AS " + Duck.quoted(column.name()))
                .collect(Collectors.joining(", ", "SELECT ", " FROM (" + select + "\n)"));
    }

    private static String converted(TableShape.Field column, @Nullable String from) {
        String name = Duck.quoted(column.name());
        String cast = "CAST(%s AS %s)".formatted(from == null ? "NULL" : name, column.type());
        if (from == null
                || column.type().kind() == ColumnType.Kind.TEXT
                || ColumnType.parse(from).equals(Optional.of(column.type()))) {
            return cast;
        }
        return "CASE WHEN CAST(%s AS %s) IS NOT DISTINCT FROM %s THEN %s ELSE error(%s || %s) END"
                .formatted(
                        cast,
                        from,
                        name,
                        cast,
                        Duck.literal("Column %s is of type %s, which would change the value "
                                .formatted(column.name(), column.type())),
                        name);
    }
}
