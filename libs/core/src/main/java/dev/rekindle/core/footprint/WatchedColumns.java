package dev.rekindle.core.footprint;

import com.google.common.collect.Maps;
import java.util.Set;
import com.google.common.base.Ticker;
import dev.rekindle.core.value.ValueType;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The tables that footprints read and the columns that they filter on or test. Capture reads the rows of no other table, and
 * sends the values of no other column. That costs only precision, since a value left out may be anything.
 *
 * <p>A column stays for a while after its last footprint has gone: the changes that a refill is replayed against are
 * captured before its ticket arrives. Any thread may call {@link #in}; the rest is for one thread at a time.
 */
public final class WatchedColumns {
    static final Duration LINGER = Duration.ofMinutes(10);

    private final Ticker ticker;
    private final Map<TableName, Table> tables = new ConcurrentHashMap<>();
    private long sweptAt;

    private static class Use {
        int footprints;
        long changedAt;

        void count(int step, long now) {
            footprints += step;
            changedAt = now;
        }

        boolean isOverAt(long now) {
            return footprints == 0 && now - changedAt > LINGER.toNanos();
        }
    }

    private static final class Table extends Use {
        final Map<String, Use> columns = new HashMap<>();
        volatile Map<String, ValueType> types = Map.of();

        void countColumn(String column, ValueType type, int step, long now) {
            columns.computeIfAbsent(column, unused -> new Use()).count(step, now);
            if (step > 0 && types.get(column) != type) {
                Map<String, ValueType> next = new HashMap<>(types);
                next.put(column, type);
                types = Map.copyOf(next);
            }
        }

        void sweep(long now) {
            if (columns.values().removeIf(use -> use.isOverAt(now))) {
                Map<String, ValueType> next = new HashMap<>(types);
                next.keySet().retainAll(columns.keySet());
                types = Map.copyOf(next);
            }
        }
    }

    public WatchedColumns(Ticker ticker) {
        this.ticker = ticker;
        this.sweptAt = ticker.read();
    }

    /** Each column with the scale on which it was last filtered, or null if nothing reads the table. */
    public @Nullable Map<String, ValueType> in(TableName name) {
        Table table = tables.get(name);
        return table == null ? null : table.types;
    }

    /** The tables that footprints read now. */
    public Set<TableName> tablesRead() {
        return Set.copyOf(Maps.filterValues(tables, table -> table.footprints > 0).keySet());
    }

    public void add(Footprint footprint) {
        count(footprint, 1);
    }

    /** Once for each {@link #add}. */
    public void remove(Footprint footprint) {
        count(footprint, -1);
    }

    /** Forgets what has gone unused. Cheap enough to call at every heartbeat. */
    public void expire() {
        long now = ticker.read();
        if (now - sweptAt > LINGER.toNanos() / 10) {
            sweptAt = now;
            tables.values().removeIf(table -> table.isOverAt(now));
            tables.values().forEach(table -> table.sweep(now));
        }
    }

    /** Forgets the tables that no footprint reads, without letting them linger. */
    public void forgetUnread() {
        tables.values().removeIf(table -> table.footprints == 0);
    }

    private void count(Footprint footprint, int step) {
        long now = ticker.read();
        for (TableRead read : footprint.reads()) {
            Table table = tables.computeIfAbsent(read.table(), unused -> new Table());
            table.count(step, now);
            read.grains().forEach((column, grain) -> table.countColumn(column, grain.type(), step, now));
            for (RowFilter filter : read.filters()) {
                filter.domains().forEach((column, domain) -> table.countColumn(column, domain.type(), step, now));
            }
        }
    }
}
