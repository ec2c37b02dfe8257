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

/** Reads what follows a table's name in a {@code test_decoding} message. Whatever it cannot read is left unknown. */
final class RowReader {
    /** A longer value is compared with its old self, but not sent on. */
    static final int MAX_VALUE = 512;

    private static final String INSERT = "INSERT:";
    private static final String UPDATE = "UPDATE:";
    private static final String UPDATE_WITH_OLD = "UPDATE: old-key:";
    private static final String DELETE = "DELETE:";
    /** These print different values alike: overloaded names, and documents with and without a declaration. */
    private static final Set<String> AMBIGUOUS_TYPES =
            Set.of("xml", "xml[]", "regproc", "regproc[]", "regoper", "regoper[]");

    private static final Tuple UNREAD = new Tuple(List.of(), 0, false);

    private final Spelling spelling;
    private final Set<String> watched;

    RowReader(Spelling spelling, Set<String> watched) {
        this.spelling = spelling;
        this.watched = watched;
    }

    /** Returns null if not even the kind of change can be told. */
    @Nullable
    LoggedRow read(String text, int at, boolean whole) {
        if (text.startsWith(INSERT, at)) {
            Tuple row = Tuple.read(text, at + INSERT.length(), whole);
            return new LoggedRow(Kind.INSERT, Old.NONE, Map.of(), values(row), null);
        }
        if (text.startsWith(DELETE, at)) {
            Tuple old = Tuple.read(text, at + DELETE.length(), whole);
            return new LoggedRow(Kind.DELETE, Old.SOME, oldValues(old), Map.of(), null);
        }
        if (text.startsWith(UPDATE_WITH_OLD, at)) {
            Tuple old = Tuple.read(text, at + UPDATE_WITH_OLD.length(), whole);
            return update(old, old.complete() ? Tuple.read(text, old.end() + Tuple.NEW_TUPLE.length(), whole) : UNREAD);
        }
        if (text.startsWith(UPDATE, at)) {
            Tuple row = Tuple.read(text, at + UPDATE.length(), whole);
            return new LoggedRow(Kind.UPDATE, Old.NONE, Map.of(), values(row), differing(null, row));
        }
        return text.startsWith("TRUNCATE:", at)
                ? new LoggedRow(Kind.TRUNCATE, Old.NONE, Map.of(), Map.of(), null)
                : null;
    }

    private LoggedRow update(Tuple old, Tuple row) {
        Map<String, @Nullable String> before = oldValues(old);
        Map<String, @Nullable String> after = values(row);
        for (Cell cell : row.cells()) {
            String column = cell.isUnchanged() ? spelling.name(cell.name()) : null;
            if (column != null && before.get(column) != null) {
                after.put(column, before.get(column));
            }
        }
        return new LoggedRow(Kind.UPDATE, Old.SOME, before, after, differing(old, row));
    }

    private Map<String, @Nullable String> values(Tuple row) {
        Map<String, @Nullable String> values = new HashMap<>();
        for (Cell cell : row.cells()) {
            String column = spelling.name(cell.name());
            if (column == null || !watched.contains(column) || cell.isUnchanged()) {
                continue;
            }
            String value = cell.literal().length() > MAX_VALUE ? null : spelling.text(cell.value());
            if (value != null) {
                values.put(column, cell.isNull() ? null : value);
            }
        }
        return values;
    }

    private Map<String, @Nullable String> oldValues(Tuple old) {
        Map<String, @Nullable String> values = values(old);
        if (old.complete() && values.size() < watched.size()) {
            Set<String> passedOver = new HashSet<>(watched);
            old.cells().forEach(cell -> passedOver.remove(spelling.name(cell.name())));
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
            boolean same = old != null && cell.isNull();
            if (next < olds.size() && olds.get(next).name().equals(cell.name())) {
                same = olds.get(next++).literal().equals(cell.literal()) && !AMBIGUOUS_TYPES.contains(cell.type());
            }
            if (!same && !cell.isUnchanged()) {
                String column = spelling.name(cell.name());
                if (column == null) {
                    return null;
                }
                differing.add(column);
            }
        }
        return next == olds.size() ? differing : null;
    }
}
