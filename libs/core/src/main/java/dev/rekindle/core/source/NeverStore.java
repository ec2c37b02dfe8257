package dev.rekindle.core.source;

import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.footprint.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tables and columns of a source that no cache, topic or file may hold. Names are matched as loosely as {@link
 * TableName#calledAnyOf} matches them, since storing too little is harmless.
 */
public record NeverStore(Set<Entry> entries) {
    public static final NeverStore NOTHING = new NeverStore(Set.of());

    /** With no columns, the whole table. */
    public record Entry(String table, List<String> columns) {
        /** Null stands for every column. */
        private boolean isAmong(@Nullable Set<String> read) {
            return columns.isEmpty() || read == null || read.stream().anyMatch(this::lists);
        }

        private boolean lists(String column) {
            String plain = TableName.plain(column);
            return columns.stream()
                    .anyMatch(listed -> TableName.plain(listed.strip()).equals(plain));
        }
    }

    public NeverStore {
        entries = Set.copyOf(entries);
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Whether reading these columns of the table, or any of them if null, reads what is never stored. */
    public boolean covers(TableName table, @Nullable Set<String> columns) {
        return entries.stream()
                .anyMatch(entry -> TableName.calledAnyOf(List.of(entry.table())).test(table) && entry.isAmong(columns));
    }

    /** Empty if nothing is listed. */
    public String digest() {
        FieldDigest digest = new FieldDigest();
        entries.stream()
                .map(entry -> new FieldDigest()
                        .text(entry.table())
                        .texts(entry.columns())
                        .hash()
                        .toString())
                .sorted()
                .forEach(digest::text);
        return isEmpty() ? "" : digest.hash().toString();
    }
}
