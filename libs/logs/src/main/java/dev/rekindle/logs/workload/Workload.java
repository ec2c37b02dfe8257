package dev.rekindle.logs.workload;

import com.google.common.collect.Range;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.logs.read.Execution;
import dev.rekindle.logs.read.Skip;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What some logs hold: their statements by kind, and the reads that are most worth caching. Give its sink each log. */
public final class Workload {
    private static final int MAX_DATABASES = 100;

    private final @Nullable String database;
    private final Dialect dialect;
    private final QueryCounts counts;
    private final Counting counting = new Counting();
    private final Map<Skip, Long> skipped = new EnumMap<>(Skip.class);
    private final Map<String, LongAdder> readsByDatabase = new HashMap<>();
    private long executions;
    private long reads;
    private long timedReads;
    private double readMicros;
    private long first = Long.MAX_VALUE;
    private long last = Long.MIN_VALUE;
    private long unreadableLines;
    private long lastUnreadable;

    /**
     * The queries that are taken, and the count of everything else.
     *
     * @param reads every read that could be run again, taken or not
     * @param database whose reads are taken, or null if the logs name none
     * @param databases those that the logs name
     */
    public record Selection(
            List<LoggedQuery> queries,
            long reads,
            Map<Skip, Long> skipped,
            @Nullable String database,
            SortedSet<String> databases,
            Dialect dialect) {
        public long taken() {
            return queries.stream().mapToLong(LoggedQuery::reads).sum();
        }

        public long statements() {
            return taken()
                    + skipped.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    /**
     * Collects up to {@code limit} queries.
     *
     * @param database only its reads are taken; or null to leave that to {@link #select}
     * @param dialect of the source
     */
    public Workload(int limit, @Nullable String database, Dialect dialect) {
        this.dialect = dialect;
        this.counts = new QueryCounts(limit);
        this.database = database;
    }

    public Execution.Sink sink() {
        return new Statements(counting, dialect);
    }

    /**
     * Takes the reads of one database, and those whose database is not named.
     *
     * @param usual the one to take, unless another was given or the logs name only one; null takes all
     */
    public Selection select(@Nullable String usual) {
        SortedSet<String> named = new TreeSet<>(readsByDatabase.keySet());
        named.remove("");
        String chosen =
                database != null ? database : named.size() == 1 ? named.first() : named.isEmpty() ? null : usual;
        List<LoggedQuery> queries = counts.best(query -> isOn(chosen, query.database()));
        long elsewhere = readsByDatabase.entrySet().stream()
                .filter(entry -> !isOn(chosen, entry.getKey()))
                .mapToLong(entry -> entry.getValue().sum())
                .sum();
        Map<Skip, Long> all = new EnumMap<>(skipped);
        all.put(Skip.OTHER_DATABASE, elsewhere);
        all.put(
                Skip.OVER_LIMIT,
                reads
                        - elsewhere
                        - queries.stream().mapToLong(LoggedQuery::reads).sum());
        all.values().removeIf(count -> count <= 0);
        return new Selection(queries, reads, all, chosen, named, dialect);
    }

    /** From the first read whose time is known to the last. */
    public Optional<Range<Instant>> period() {
        return first > last
                ? Optional.empty()
                : Optional.of(Range.closed(Instant.ofEpochSecond(first), Instant.ofEpochSecond(last)));
    }

    /** Each may have held several statements. */
    public long executions() {
        return executions;
    }

    /** How many reads have a duration. */
    public long timedReads() {
        return timedReads;
    }

    public double readSeconds() {
        return readMicros / 1e6;
    }

    public long unreadableLines() {
        return unreadableLines;
    }

    public long lastUnreadableLine() {
        return lastUnreadable;
    }

    static boolean isOn(@Nullable String chosen, String database) {
        return chosen == null || database.isEmpty() || database.equals(chosen);
    }

    private final class Counting implements Statements.Listener {
        @Override
        public void executed(long count) {
            executions += count;
        }

        @Override
        public @Nullable LongConsumer read(Statements.Read read) {
            Execution execution = read.execution();
            String on = execution.session().database();
            reads += execution.count();
            String name = readsByDatabase.size() < MAX_DATABASES || readsByDatabase.containsKey(on) ? on : "";
            readsByDatabase.computeIfAbsent(name, unused -> new LongAdder()).add(execution.count());
            if (!isOn(database, on)) {
                return null;
            }
            if (execution.second() != Execution.UNKNOWN) {
                first = Math.min(first, execution.second());
                last = Math.max(last, execution.second());
            }
            LoggedQuery query = counts.add(read);
            if (read.micros() == Execution.UNKNOWN) {
                return micros -> took(query, micros, 1);
            }
            took(query, read.micros(), execution.count());
            return null;
        }

        @Override
        public void write(Execution execution, int start, int end, long shape) {
            skipped(Skip.WRITE, execution.count());
        }

        @Override
        public void skipped(Skip why, long count) {
            skipped.merge(why, count, Long::sum);
        }

        @Override
        public void unreadable(long line) {
            unreadableLines++;
            lastUnreadable = line;
        }

        private void took(@Nullable LoggedQuery query, long micros, long count) {
            timedReads += count;
            readMicros += (double) micros * count;
            if (query != null) {
                query.took(micros, count);
            }
        }
    }
}
