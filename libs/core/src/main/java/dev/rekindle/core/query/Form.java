package dev.rekindle.core.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query brings back, and how its values travel. It is part of the key.
 *
 * @param binaryColumns which columns the source sends in their binary form; none if all are text
 * @param snapshot the one to read in, as {@link Kind#SNAPSHOT} gave it, or null for the present
 */
public record Form(
        Kind kind, List<Boolean> binaryColumns, @Nullable String snapshot) {
    public static final Form TEXT = new Form(Kind.ROWS, List.of());
    public static final Form DESCRIPTION = new Form(Kind.DESCRIPTION, List.of());
    public static final Form BINARY_PARAMETERS = new Form(Kind.BINARY_PARAMETERS, List.of());

    public enum Kind {
        ROWS,
        /** It is not run. The answer has its columns, and one cell: its parameters' type oids, with spaces between. */
        DESCRIPTION,
        /** The parameters are binary values in hexadecimal, and the rows are text that reads back as the same values. */
        BINARY_PARAMETERS,
        /** It is not run. The answer's one cell names a snapshot, which lasts until the execution is over. */
        SNAPSHOT,
        /** The same, but it waits for one in which any reads are serializable. */
        SERIALIZABLE_SNAPSHOT
    }

    public Form {
        binaryColumns = List.copyOf(binaryColumns);
    }

    public Form(Kind kind, List<Boolean> binaryColumns) {
        this(kind, binaryColumns, null);
    }

    public Form asOf(@Nullable String taken) {
        return taken == null ? this : new Form(kind, binaryColumns, taken);
    }

    public boolean involvesSnapshot() {
        return snapshot != null || kind == Kind.SNAPSHOT || kind == Kind.SERIALIZABLE_SNAPSHOT;
    }

    public static Form binary(List<Boolean> columns) {
        return new Form(Kind.ROWS, columns);
    }
}
