package dev.rekindle.core.change;

import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.Grain;
import dev.rekindle.core.footprint.RowFilter;
import dev.rekindle.core.footprint.Substring;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bytes that changes are charged against a limit: never fewer than their JSON takes, and near their heap size. */
public final class Sizes {
    /** A record with its field names, or a collection, apart from its contents. */
    public static final int OBJECT = 128;

    private static final int TEXT = 32;

    private Sizes() {}

    public static long of(Transaction transaction) {
        long size = OBJECT;
        for (TableChanges changes : transaction.changes()) {
            size += of(changes.table());
            for (RowChange row : changes.rows()) {
                size += of(row);
            }
            for (ChangeSummary summary : changes.summaries()) {
                size += ofDomains(summary.values()) + of(summary.changed());
            }
        }
        return size;
    }

    public static long of(Event.RowsReported report) {
        long size = OBJECT;
        for (ReportedRows reported : report.tables()) {
            size += of(reported.table()) + of(reported.mayBeNull());
            for (RowChange row : reported.rows()) {
                size += of(row);
            }
        }
        return size;
    }

    public static long of(RowChange row) {
        return OBJECT + of(row.before()) + of(row.after()) + of(row.changed());
    }

    public static long of(Footprint footprint) {
        long size = OBJECT;
        for (TableRead read : footprint.reads()) {
            size += of(read.table()) + of(read.columns());
            for (RowFilter filter : read.filters()) {
                size += ofDomains(filter.domains());
                for (Substring substring : filter.substrings()) {
                    size += OBJECT + of(substring.column()) + of(substring.text());
                }
            }
            for (Map.Entry<String, Grain> grain : read.grains().entrySet()) {
                size += OBJECT + of(grain.getKey());
                for (Domain test : grain.getValue().tests()) {
                    size += ofDomains(Map.of(grain.getKey(), test));
                }
            }
        }
        return size;
    }

    public static long of(TableName table) {
        return OBJECT + of(table.schema()) + of(table.name());
    }

    public static long of(Map<String, @Nullable String> row) {
        long size = 0;
        for (Map.Entry<String, @Nullable String> cell : row.entrySet()) {
            size += of(cell.getKey()) + of(cell.getValue());
        }
        return size;
    }

    public static long of(@Nullable Collection<String> names) {
        long size = 0;
        if (names != null) {
            for (String name : names) {
                size += of(name);
            }
        }
        return size;
    }

    public static long of(@Nullable Value value) {
        return value == null ? 0 : TEXT + of(value.rest());
    }

    public static long of(@Nullable String text) {
        long size = TEXT;
        for (int i = 0; text != null && i < text.length(); i++) {
            // JSON may escape any character, and takes six bytes for one that is not printable ASCII.
            size += text.charAt(i) >= ' ' && text.charAt(i) <= '~' ? 2 : 6;
        }
        return size;
    }

    private static long ofDomains(Map<String, Domain> domains) {
        long size = TEXT;
        for (Map.Entry<String, Domain> entry : domains.entrySet()) {
            size += OBJECT + of(entry.getKey());
            for (Range range : entry.getValue().ranges()) {
                size += of(range.low()) + (range.point() == null ? TEXT + of(range.high()) : 0);
            }
        }
        return size;
    }
}
