package dev.rekindle.core.query;

import java.util.List;

/**
 * What a query brings back, and how its values travel. It is part of the key.
 *
 * @param binaryColumns which columns the source sends in their binary form; none if all are text
 */
public record Form(Kind kind, List<Boolean> binaryColumns) {
    public static final Form TEXT = new Form(Kind.ROWS, List.of());
    public static final Form DESCRIPTION = new Form(Kind.DESCRIPTION, List.of());
    public static final Form BINARY_PARAMETERS = new Form(Kind.BINARY_PARAMETERS, List.of());

    public enum Kind {
        ROWS,
        /** It is not run. The answer has its columns, and one cell: its parameters' type oids, with spaces between. */
        DESCRIPTION,
        /** The parameters are binary values in hexadecimal, and the rows are text that reads back as the same values. */
        BINARY_PARAMETERS
    }

    public Form {
        binaryColumns = List.copyOf(binaryColumns);
    }

    public static Form binary(List<Boolean> columns) {
        return new Form(Kind.ROWS, columns);
    }
}
