package dev.rekindle.sources.capture;

import dev.rekindle.core.change.RowChange.Kind;
import dev.rekindle.sources.capture.LoggedRow.Old;
import dev.rekindle.sources.capture.Tuple.Cell;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts the stream's rows down to the watched columns. Whatever it cannot read is left unknown. */
final class RowReader {
    /** A longer value is compared with its old self, but not sent on. */
    static final int MAX_VALUE = 512;

    private final Spelling spelling;
    private final Set<String> watched;

    RowReader(Spelling spelling, Set<String> watched) {
        this.spelling = spelling;
        this.watched = watched;
    }

    LoggedRow insert(Tuple row) {
        return new LoggedRow(Kind.INSERT, Old.NONE, Map.of(), values(row), null);
    }

    LoggedRow delete(Tuple old) {
        return new LoggedRow(Kind.DELETE, Old.SOME, oldValues(old), Map.of(), null);
    }

    LoggedRow update(@Nullable Tuple old, Tuple row) {
        if (old == null) {
            return new LoggedRow(Kind.UPDATE, Old.NONE, Map.of(), values(row), differing(null, row));
        }
        Map<String, @Nullable String> before = oldValues(old);
        Map<String, @Nullable String> after = values(row);
        for (Cell cell : row.cells()) {
            String column = cell.isUnchanged() ? spelling.text(cell.name()) : null;
            if (column != null && before.get(column) != null) {
                after.put(column, before.get(column));
            }
        }
        return new LoggedRow(Kind.UPDATE, Old.SOME, before, after, differing(old, row));
    }

    private Map<String, @Nullable String> values(Tuple row) {
        Map<String, @Nullable String> values = new HashMap<>();
        for (Cell cell : row.cells()) {
            String column = spelling.text(cell.name());
            if (column == null || !watched.contains(column) || cell.isUnchanged()) {
                continue;
            }
            String value = cell.value().length() > MAX_VALUE ? null : spelling.text(cell.value());
            if (value != null) {
                values.put(column, cell.isNull() ? null : value);
            }
        }
        return values;
    }

    private Map<String, @Nullable String> oldValues(Tuple old) {
        Map<String, @Nullable String> values = values(old);
        if (old.complete() && old.omitsNulls() && values.size() < watched.size()) {
            Set<String> passedOver = new HashSet<>(watched);
            old.cells().forEach(cell -> passedOver.remove(spelling.text(cell.name())));
            passedOver.stream().filter(spelling::canSpell).forEach(column -> values.put(column, null));
        }
        return values;
    }

    /** Both rows list their columns in the table's order. */
    private @Nullable Set<String> differing(@Nullable Tuple old, Tuple row) {
        if (!row.complete()) {
            return null;
        }
        List<Cell> olds = old == null ? List.of() : old.cells();
        Set<String> differing = new HashSet<>();
        int next = 0;
        for (Cell cell : row.cells()) {
            boolean same = old != null && old.omitsNulls() && cell.isNull();
            if (next < olds.size() && olds.get(next).name().equals(cell.name())) {
                same = olds.get(next++).isSurelySameAs(cell);
            }
            if (!same && !cell.isUnchanged()) {
                String column = spelling.text(cell.name());
                if (column == null) {
                    return null;
                }
                differing.add(column);
            }
        }
        return next == olds.size() ? differing : null;
    }
}
