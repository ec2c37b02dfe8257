package dev.rekindle.sources.capture;

import com.google.common.collect.ImmutableBiMap;
import java.util.List;

/**
 * One row as the stream has it, with its columns in the table's order. Each character of a name or a value stands for one
 * byte, which {@link Spelling} can read.
 *
 * @param cells those that could be read to their end
 * @param complete no cell was cut off or unreadable
 * @param omitsNulls a column with no cell may be NULL. Otherwise it is not in the stream.
 */
record Tuple(List<Cell> cells, boolean complete, boolean omitsNulls) {
    static final Tuple UNREAD = new Tuple(List.of(), false, false);

    /** By name and oid, the types that print different values alike: overloaded names, and documents with and without a declaration. */
    static final ImmutableBiMap<String, Integer> AMBIGUOUS_TYPES = ImmutableBiMap.of(
            "xml", 142, "xml[]", 143, "regproc", 24, "regproc[]", 1008, "regoper", 2203, "regoper[]", 2208);

    enum Content {
        VALUE,
        /** Another value may have the same text. */
        AMBIGUOUS_VALUE,
        NULL,
        /** An update left this out-of-line value alone, so the log does not repeat it. */
        UNCHANGED
    }

    record Cell(String name, Content content, String value) {
        static Cell of(String name, String value, boolean ambiguous) {
            return new Cell(name, ambiguous ? Content.AMBIGUOUS_VALUE : Content.VALUE, value);
        }

        static Cell ofNull(String name) {
            return new Cell(name, Content.NULL, "");
        }

        static Cell unchanged(String name) {
            return new Cell(name, Content.UNCHANGED, "");
        }

        boolean isNull() {
            return content == Content.NULL;
        }

        boolean isUnchanged() {
            return content == Content.UNCHANGED;
        }

        boolean isSurelySameAs(Cell other) {
            return content != Content.AMBIGUOUS_VALUE && equals(other);
        }

        /** Row values stay out of logs. */
        @Override
        public String toString() {
            return name;
        }
    }
}
