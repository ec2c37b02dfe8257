package dev.rekindle.logs.workload;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.logs.read.Execution;
import dev.rekindle.logs.read.Skip;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Plays logs a second time against a cache that exists only in counts. A log does not show which rows a write changed, so
 * the gain lies between two cases: each write drops every result that reads its table, or no write drops any.
 */
public final class Estimate {
    private static final int MAX_WRITE_SHAPES = 20_000;

    private final Workload.Selection selection;
    private final ZoneId zone;
    private final Map<Long, Result> results = new HashMap<>();
    private final Map<TableName, Table> tables = new HashMap<>();
    private final Map<Long, Uncached> uncached = new HashMap<>();
    private final Map<Long, Optional<List<Table>>> targets = new HashMap<>();
    private final Gain least = new Gain();
    private final Gain most = new Gain();
    private long writes;
    private long unknownWrites;

    /** The reads that would be hits, and the time that they took at the source. */
    public static final class Gain {
        private long hits;
        private double seconds;

        public long hits() {
            return hits;
        }

        public double seconds() {
            return seconds;
        }

        private void add(long count, LoggedQuery query) {
            hits += count;
            seconds += count * (query.meanMicros() / 1e6);
        }
    }

    /** Queries of one shape that would not be cached. */
    public record Uncached(String sql, String reason, String explanation, long reads, double seconds) {
        private Uncached plus(Uncached other) {
            return new Uncached(sql, reason, explanation, reads + other.reads, seconds + other.seconds);
        }
    }

    private static final class Table {
        final Set<Result> cached = new HashSet<>();
        long drops;
    }

    private static final class Result {
        final LoggedQuery query;
        final List<Table> tables;
        final boolean lastsADay;
        boolean valid;

        /** When it was last filled, as a day from 1970, or null if never. */
        @Nullable
        Long day;

        Result(LoggedQuery query, List<Table> tables, boolean lastsADay) {
            this.query = query;
            this.tables = tables;
            this.lastsADay = lastsADay;
        }
    }

    /**
     * Analyses the selected queries.
     *
     * @param analysis says what the source makes of one, or throws if the source rejects it
     * @param zone in which days begin
     */
    public Estimate(Workload.Selection selection, Function<LoggedQuery, Cacheability> analysis, ZoneId zone) {
        this.selection = selection;
        this.zone = zone;
        Map<List<?>, Footprint> byShape = new HashMap<>();
        for (LoggedQuery query : selection.queries()) {
            List<?> kind = List.of(query.shape, query.settings());
            Footprint footprint = byShape.computeIfAbsent(kind, unused -> footprintOf(query, analysis));
            if (footprint != null) {
                List<Table> read = footprint.tables().stream()
                        .map(name -> tables.computeIfAbsent(name, unused -> new Table()))
                        .toList();
                results.put(query.key, new Result(query, read, footprint.expiresAt() != Footprint.NEVER_EXPIRES));
            }
        }
    }

    /** Give it the same logs again, in the order of their times. */
    public Execution.Sink sink() {
        return new Statements(new Playing(), selection.dialect());
    }

    /** If each write drops every result that reads its table. */
    public Gain least() {
        return least;
    }

    /** If no write drops any. */
    public Gain most() {
        return most;
    }

    public long cacheableReads() {
        return results.values().stream()
                .mapToLong(result -> result.query.reads())
                .sum();
    }

    public long writes() {
        return writes;
    }

    /** Those that name no table, such as CALL. */
    public long unknownWrites() {
        return unknownWrites;
    }

    /** The costliest first. */
    public List<Uncached> uncached(int limit) {
        return uncached.values().stream()
                .collect(Comparators.greatest(
                        limit, Comparator.comparingDouble(Uncached::seconds).thenComparingLong(Uncached::reads)));
    }

    /** How many results each table's writes would drop at most, the greatest first. */
    public List<Map.Entry<TableName, Long>> drops(int limit) {
        return tables.entrySet().stream()
                .filter(table -> table.getValue().drops > 0)
                .map(table -> Map.entry(table.getKey(), table.getValue().drops))
                .collect(Comparators.greatest(limit, Map.Entry.comparingByValue()));
    }

    private @Nullable Footprint footprintOf(LoggedQuery query, Function<LoggedQuery, Cacheability> analysis) {
        try {
            Cacheability found = analysis.apply(query);
            if (found instanceof Cacheability.Cacheable cacheable) {
                return cacheable.footprint();
            }
            Cacheability.Bypass bypass = (Cacheability.Bypass) found;
            note(query, Labels.of(bypass.reason()), bypass.explanation());
        } catch (RekindleException failure) {
            if (!failure.code().isFaultOfTheQuery()) {
                throw failure;
            }
            note(query, failure.code().label(), String.valueOf(failure.getMessage()));
        }
        return null;
    }

    private void note(LoggedQuery query, String reason, String explanation) {
        double seconds = query.reads() * (query.meanMicros() / 1e6);
        uncached.merge(
                query.shape, new Uncached(query.sql(), reason, explanation, query.reads(), seconds), Uncached::plus);
    }

    private final class Playing implements Statements.Listener {
        @Override
        public @Nullable LongConsumer read(Statements.Read read) {
            Result result = results.get(read.key());
            if (result == null) {
                return null;
            }
            long second = read.execution().second();
            long count = read.execution().count();
            long day = result.lastsADay && second != Execution.UNKNOWN
                    ? LocalDate.ofInstant(Instant.ofEpochSecond(second), zone).toEpochDay()
                    : 0;
            boolean filled = result.day != null && result.day == day;
            most.add(filled ? count : count - 1, result.query);
            least.add(filled && result.valid ? count : count - 1, result.query);
            if (!result.valid) {
                result.tables.forEach(table -> table.cached.add(result));
            }
            result.valid = true;
            result.day = day;
            return null;
        }

        @Override
        public void write(Execution execution, int start, int end, long shape) {
            if (!Workload.isOn(selection.database(), execution.session().database())) {
                return;
            }
            if (targets.size() > MAX_WRITE_SHAPES) {
                targets.clear();
            }
            Optional<List<Table>> written =
                    targets.computeIfAbsent(shape, unused -> targetsOf(execution.sql(), start, end));
            writes += execution.count();
            unknownWrites += written.isEmpty() ? execution.count() : 0;
            for (Table table : written.orElse(List.of())) {
                for (Result result : table.cached) {
                    table.drops += result.valid ? 1 : 0;
                    result.valid = false;
                }
                if (!table.cached.isEmpty()) {
                    table.cached.clear();
                }
            }
        }

        @Override
        public void skipped(Skip why, long count) {}

        @Override
        public void unreadable(long line) {}

        private Optional<List<Table>> targetsOf(String sql, int start, int end) {
            List<String> names = WrittenTables.of(sql, start, end);
            return names.isEmpty()
                    ? Optional.empty()
                    : Optional.of(List.copyOf(Maps.filterKeys(tables, TableName.calledAnyOf(names)::test)
                            .values()));
        }
    }
}
