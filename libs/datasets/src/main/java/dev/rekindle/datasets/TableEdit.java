package dev.rekindle.datasets;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.rekindle.core.dataset.TableShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One table on its way from a version to the next, and what has been done to it. */
final class TableEdit {
    /** Beyond this, neighbouring ranges are reported as one. */
    private static final int MAX_TOUCHED = 64;

    final String name;

    private final @Nullable TableShape original;
    private final List<Map<String, Bounds>> touched = new ArrayList<>();
    private @Nullable Table table;
    private long added;
    private long removed;

    /** It may be applied again, to a later version. */
    interface Step {
        void apply(TableEdit edit);
    }

    TableEdit(String name, @Nullable Table table) {
        this.name = name;
        this.table = table;
        original = table == null ? null : table.shape();
    }

    Optional<Table> result() {
        return Optional.ofNullable(table);
    }

    Table table() {
        return requireNonNull(table);
    }

    void drop() {
        if (table != null) {
            table.files().forEach(file -> lose(file.rows(), file.bounds()));
        }
        table = null;
    }

    void replace(Table rows) {
        drop();
        table = rows.with(List.of());
        add(rows.files());
    }

    /** The same rows, in another shape. */
    void become(Table same) {
        table = same;
    }

    void add(List<DataFile> files) {
        table = table().plus(table().with(files));
        files.forEach(file -> touched.add(file.bounds()));
        added += DataFile.rowsOf(files);
    }

    /** Notes rows that a {@link #swap} takes out. */
    void lose(long rows, Map<String, Bounds> bounds) {
        removed += rows;
        touched.add(bounds);
    }

    /** The new files stand where the first of the old ones stood. */
    void swap(List<DataFile> old, List<DataFile> replacements) {
        Set<String> gone = old.stream().map(DataFile::name).collect(Collectors.toSet());
        List<DataFile> files = new ArrayList<>(table().files());
        int first = Iterables.indexOf(files, file -> gone.contains(file.name()));
        files.removeIf(file -> gone.contains(file.name()));
        files.addAll(first, replacements);
        table = table().with(files);
    }

    boolean isReshaped() {
        return !Objects.equals(original, table == null ? null : table.shape());
    }

    List<Map<String, Bounds>> touched() {
        if (touched.size() <= MAX_TOUCHED) {
            return touched;
        }
        return Lists.partition(touched, touched.size() / MAX_TOUCHED + 1).stream()
                .map(parts -> Bounds.around(table().shape(), parts))
                .toList();
    }

    Published.Counts counts() {
        return new Published.Counts(added, removed, table == null ? 0 : table.rows());
    }
}
