package dev.rekindle.core.footprint;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ticker;
import com.google.common.collect.Maps;
import dev.rekindle.core.value.ValueType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tables that footprints read and the columns that they filter on or test. Capture reads the rows of no other table, and
 * sends the values of no other column. That costs only precision, since a value left out may be anything.
 *
 * <p>A column stays for a while after its last footprint has gone: the changes that a refill is replayed against are
 * captured before its ticket arrives. Any thread may call {@link #in}, {@link #meantBy} and {@link #inAnyMeantBy}; the rest is for one thread at a time.
 */
public final class WatchedColumns {
    static final Duration LINGER = Duration.ofMinutes(10);

    private final Ticker ticker;
    private final Map<TableName, Table> tables = new ConcurrentHashMap<>();
    private final Map<String, Set<TableName>> byOutline = new ConcurrentHashMap<>();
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
        /** How many filters NULL in the column would pass. */
        final Map<String, Long> matchingNull = new HashMap<>();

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
        return Set.copyOf(
                Maps.filterValues(tables, table -> table.footprints > 0).keySet());
    }

    /** The tables that a producer's spelling {@link TableName#mayMean may mean}. */
    public List<TableName> meantBy(TableName spelling) {
        List<TableName> meant = new ArrayList<>(1);
        for (TableName table : byOutline.getOrDefault(spelling.outline(), Set.of())) {
            if (spelling.mayMean(table)) {
                meant.add(table);
            }
        }
        return meant;
    }

    /** The columns of all those tables, apart from any that two of them have on different scales. */
    public Map<String, ValueType> inAnyMeantBy(TableName spelling) {
        Map<String, ValueType> all = new HashMap<>();
        List<String> disputed = new ArrayList<>();
        for (TableName table : meantBy(spelling)) {
            requireNonNullElse(in(table), Map.<String, ValueType>of()).forEach((column, type) -> {
                if (all.computeIfAbsent(column, unused -> type) != type) {
                    disputed.add(column);
                }
            });
        }
        disputed.forEach(all::remove);
        return all;
    }

    /** The columns in which NULL passes some footprint's filter. */
    public Set<String> matchingNullIn(TableName name) {
        Table table = tables.get(name);
        return table == null ? Set.of() : table.matchingNull.keySet();
    }

    public int tableCount() {
        return tables.size();
    }

    public void add(Footprint footprint) {
        count(footprint, 1);
    }

    /** Once for each {@link #add}. */
    public void remove(Footprint footprint) {
        count(footprint, -1);
    }

    /** {@code step} is 1 to begin watching them, and -1 to end that. */
    public void count(TableName name, Map<String, ValueType> columns, int step) {
        long now = ticker.read();
        Table table = tables.computeIfAbsent(name, this::begin);
        columns.forEach((column, type) -> table.countColumn(column, type, step, now));
    }

    /** Forgets what has gone unused. Cheap enough to call at every heartbeat. */
    public void expire() {
        long now = ticker.read();
        if (now - sweptAt > LINGER.toNanos() / 10) {
            sweptAt = now;
            forget(table -> table.isOverAt(now));
            tables.values().forEach(table -> table.sweep(now));
        }
    }

    /** Forgets the tables that no footprint reads, without letting them linger. */
    public void forgetUnread() {
        forget(table -> table.footprints == 0);
    }

    private void forget(Predicate<Table> over) {
        if (tables.values().removeIf(over)) {
            byOutline.values().forEach(names -> names.retainAll(tables.keySet()));
            byOutline.values().removeIf(Set::isEmpty);
        }
    }

    private Table begin(TableName name) {
        byOutline
                .computeIfAbsent(name.outline(), unused -> ConcurrentHashMap.newKeySet())
                .add(name);
        return new Table();
    }

    private void count(Footprint footprint, int step) {
        long now = ticker.read();
        for (TableRead read : footprint.reads()) {
            Table table = tables.computeIfAbsent(read.table(), this::begin);
            table.count(step, now);
            read.grains().forEach((column, grain) -> table.countColumn(column, grain.type(), step, now));
            for (RowFilter filter : read.filters()) {
                filter.domains().forEach((column, domain) -> {
                    table.countColumn(column, domain.type(), step, now);
                    if (domain.nullable()) {
                        table.matchingNull.merge(column, (long) step, (a, b) -> a + b == 0 ? null : a + b);
                    }
                });
            }
        }
    }
}
