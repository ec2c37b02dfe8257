package dev.rekindle.logs.workload;

import dev.rekindle.logs.read.Execution;
import dev.rekindle.logs.read.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The reads of one query by one user of a log. */
public final class LoggedQuery {
    /** As the history's. */
    public static final int SLOT_SECONDS = 300;

    private static final int MAX_SLOTS = 2_304;

    final long key;
    final long text;
    final long shape;

    /** How many queries of its shape came before it. */
    final int ordinal;

    private final String sql;
    private final List<@Nullable String> params;
    private final Map<String, String> settings;
    private final String user;
    private final String database;

    /** In order, each with its slot in the upper half and its count in the lower. */
    private long[] slots = {};

    private int size;
    private long reads;
    private long undated;
    private long timed;
    private double micros;

    LoggedQuery(Statements.Read read, int ordinal) {
        Session session = read.execution().session();
        this.key = read.key();
        this.text = read.text();
        this.shape = read.shape();
        this.ordinal = ordinal;
        this.sql = read.sql();
        this.params = read.execution().params();
        this.settings = session.settings();
        this.user = session.user();
        this.database = session.database();
    }

    public String sql() {
        return sql;
    }

    public List<@Nullable String> params() {
        return params;
    }

    public Map<String, String> settings() {
        return settings;
    }

    /** Empty if the log does not say. */
    public String user() {
        return user;
    }

    public long reads() {
        return reads;
    }

    public long undatedReads() {
        return undated;
    }

    /** Pairs of a slot's start, in seconds from 1970, and its reads. */
    public long[] datedReads() {
        long[] pairs = new long[2 * size];
        for (int i = 0; i < size; i++) {
            pairs[2 * i] = (slots[i] >> 32) * SLOT_SECONDS;
            pairs[2 * i + 1] = (int) slots[i];
        }
        return pairs;
    }

    /** What one run took on average, or zero if the log does not say. */
    public long meanMicros() {
        return timed == 0 ? 0 : Math.round(micros / timed);
    }

    /** How many statements, with their parameters, they come to, whoever asked. */
    public static long distinct(List<LoggedQuery> queries) {
        return queries.stream().mapToLong(query -> query.text).distinct().count();
    }

    /**
     * Cuts them into parts of about so many bytes. One statement's users stay in one part unless that would double it,
     * since the history adds up only the reads that come together.
     */
    public static List<List<LoggedQuery>> inParts(List<LoggedQuery> queries, int bytes) {
        List<LoggedQuery> sorted = new ArrayList<>(queries);
        sorted.sort(
                Comparator.comparingLong((LoggedQuery query) -> query.shape).thenComparingLong(query -> query.text));
        List<List<LoggedQuery>> parts = new ArrayList<>();
        long weight = 0;
        for (int start = 0, end = 1; end <= sorted.size(); end++) {
            weight += sorted.get(end - 1).weight();
            if (end == sorted.size()
                    || weight > (sorted.get(end).text == sorted.get(end - 1).text ? 2L * bytes : bytes)) {
                parts.add(sorted.subList(start, end));
                start = end;
                weight = 0;
            }
        }
        return parts;
    }

    String database() {
        return database;
    }

    /** Returns how many bytes it has grown by. */
    int add(long second, long count) {
        reads += count;
        if (second == Execution.UNKNOWN) {
            undated += count;
            return 0;
        }
        long slot = second / SLOT_SECONDS;
        // A log is nearly in order, and a search would fetch much of the array from memory.
        long latest = size == 0 ? -1 : slots[size - 1] >> 32;
        int at =
                slot > latest ? size : slot == latest ? size - 1 : -Arrays.binarySearch(slots, 0, size, slot << 32) - 1;
        if (at < size && slots[at] >> 32 == slot) {
            slots[at] = slot << 32 | Math.min(Integer.MAX_VALUE, (int) slots[at] + count);
            return 0;
        }
        int before = slots.length;
        if (size == MAX_SLOTS) {
            if (at == 0) {
                return 0;
            }
            System.arraycopy(slots, 1, slots, 0, --at);
        } else {
            slots = size < before ? slots : Arrays.copyOf(slots, Math.min(MAX_SLOTS, 2 * before + 1));
            System.arraycopy(slots, at, slots, at + 1, size++ - at);
        }
        slots[at] = slot << 32 | Math.min(Integer.MAX_VALUE, count);
        return Long.BYTES * (slots.length - before);
    }

    void took(long runMicros, long count) {
        timed += count;
        micros += (double) runMicros * count;
    }

    /** Roughly its bytes. */
    int weight() {
        int characters = sql.length()
                + user.length()
                + database.length()
                + settings.toString().length();
        for (String param : params) {
            characters += 25 + (param == null ? 0 : param.length());
        }
        return 300 + 2 * characters + Long.BYTES * slots.length;
    }

    /** The time that caching it could save. Where durations are unknown, each run counts the same. */
    double benefit() {
        return Math.max(0.5, reads - 1.0) * Math.max(1, meanMicros());
    }

    @Override
    public String toString() {
        return "a logged query";
    }
}
