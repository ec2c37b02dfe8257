package dev.rekindle.datasets;

import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.value.Domain;
import java.util.List;
import java.util.Map;

/** Files of one shape: a table of a version, or rows that are staged for one. */
public record Table(TableShape shape, int rowGroupSize, List<DataFile> files) {
    /** DuckDB's own. It rounds any other up to a multiple of 2,048. */
    public static final int USUAL_ROW_GROUP = 122_880;

    public Table {
        Preconditions.checkArgument(rowGroupSize > 0, "a row group holds at least one row");
        files = List.copyOf(files);
    }

    public static Table empty(TableShape shape) {
        return new Table(shape, USUAL_ROW_GROUP, List.of());
    }

    public long rows() {
        return DataFile.rowsOf(files);
    }

    public long bytes() {
        return DataFile.bytesOf(files);
    }

    public Table with(List<DataFile> others) {
        return new Table(shape, rowGroupSize, others);
    }

    /** With the other's files after its own. */
    public Table plus(Table other) {
        Preconditions.checkArgument(shape.storesLike(other.shape), "the two differ in their columns");
        return with(ImmutableList.<DataFile>builder()
                .addAll(files)
                .addAll(other.files)
                .build());
    }

    /** Without the files that can hold no row inside these domains. */
    public Table meeting(Map<String, Domain> domains) {
        return domains.isEmpty()
                ? this
                : with(files.stream()
                        .filter(file -> Bounds.mayMeet(domains, Bounds.domains(shape, file.bounds())))
                        .toList());
    }

    /** The ranges of the key's columns in one of its files. */
    Map<String, Domain> keysIn(DataFile file) {
        return Bounds.domains(shape, Maps.filterKeys(file.bounds(), shape.key()::contains));
    }
}
