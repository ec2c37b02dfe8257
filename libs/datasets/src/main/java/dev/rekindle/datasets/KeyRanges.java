package dev.rekindle.datasets;

import dev.rekindle.core.value.Domain;
import java.util.IdentityHashMap;
import java.util.Map;

/** The ranges of the keys in some new rows, file by file. */
final class KeyRanges {
    private final Table rows;
    private final IdentityHashMap<DataFile, Map<String, Domain>> ranges = new IdentityHashMap<>();

    KeyRanges(Table rows) {
        this.rows = rows;
    }

    /** The files of the other table that may hold one of these keys. */
    Table met(Table other) {
        return overlapping(other, rows);
    }

    /** The files of the new rows that may hold one of the other table's keys. */
    Table meeting(Table other) {
        return overlapping(rows, other);
    }

    private Table overlapping(Table table, Table other) {
        return table.with(table.files().stream()
                .filter(file -> other.files().stream().anyMatch(theirs -> Bounds.mayMeet(of(file), of(theirs))))
                .toList());
    }

    private Map<String, Domain> of(DataFile file) {
        return ranges.computeIfAbsent(file, rows::keysIn);
    }
}
