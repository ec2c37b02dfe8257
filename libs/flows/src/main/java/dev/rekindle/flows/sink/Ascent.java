package dev.rekindle.flows.sink;

import dev.rekindle.core.dataset.ColumnType.Kind;
import dev.rekindle.core.query.Rows;
import java.util.Set;

/** Notices rows that come in the order of a whole-number key, as most tables' do. They need no search for repeats. */
final class Ascent {
    private static final Set<Kind> WHOLE = Set.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT);
    private static final int MAX_DIGITS = 18;

    private final int cell;
    private boolean holds;
    private long last = -1;

    Ascent(Layout layout) {
        cell = layout.key().isEmpty() ? -1 : layout.names().indexOf(layout.key().get(0));
        holds = cell >= 0 && WHOLE.contains(layout.fields().get(cell).kind);
    }

    boolean holds() {
        return holds;
    }

    void see(byte[] data, Rows.Cursor row) {
        if (holds) {
            int start = row.offset(cell);
            int length = row.length(cell);
            long key = 0;
            for (int i = start; i < start + length; i++) {
                key = 10 * key + data[i] - '0';
            }
            holds = length > 0 && length <= MAX_DIGITS && data[start] != '-' && key > last;
            last = key;
        }
    }
}
