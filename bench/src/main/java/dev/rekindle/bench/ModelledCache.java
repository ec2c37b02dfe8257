package dev.rekindle.bench;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.warming.Budget;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;

/**
 * Plays an {@link Office} on a clock of its own, in place of the source, the matcher and the store. A query always takes its
 * tile's time, a write drops every result on its table and spoils those being filled, and memory has no limit.
 */
final class ModelledCache implements InstantSource {
    /** The defaults. */
    private static final Budget.Limits LIMITS = new Budget.Limits(2, Duration.ofMinutes(15));

    private final PriorityQueue<Step> steps =
            new PriorityQueue<>(Comparator.comparingLong(Step::at).thenComparingLong(Step::serial));
    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<Integer, List<Entry>> standing = new HashMap<>();
    private final long[] versions = new long[Office.TABLES];
    private final Set<Office.View> seen = new HashSet<>();
    private final Office office;
    private Policy policy = new Policy() {};
    private long now = Office.START;
    private long serial;
    private long repeated;
    private long waited;
    private long warming;

    final Budget budget = new Budget(LIMITS, this);

    /** With no method of its own, it is no warming. */
    interface Policy {
        default void read(Entry entry, int user, boolean hit) {}

        default void ruled(Entry entry, boolean admitted) {}

        default void everyQuarterHour() {}

        /** Returns when to call it again. */
        default long startDue() {
            return Long.MAX_VALUE;
        }
    }

    /** Of the measured week. A read is repeated if its tile has been read under the same rights before. */
    record Score(long repeatedReads, long waits, double warmingHours) {}

    private record Step(long at, long serial, Runnable action) {}

    static final class Entry {
        final Office.View view;
        final String sql;
        final CacheKey key;
        final FillToken token;
        boolean valid;
        boolean filling;

        Entry(Office.View view, String sql, String key) {
            this.view = view;
            this.sql = sql;
            this.key = new CacheKey(key);
            this.token = new FillToken(key);
        }
    }

    ModelledCache(Office office) {
        this.office = office;
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(now);
    }

    @Override
    public long millis() {
        return now;
    }

    Score play(Function<ModelledCache, Policy> maker) {
        policy = maker.apply(this);
        office.visits.forEach(visit -> at(visit.at(), () -> read(visit)));
        office.writes.forEach(write -> at(write.at(), () -> write(write.table())));
        for (long moment = Office.START; moment <= Office.END; moment += Office.HOUR / 4) {
            at(moment, policy::everyQuarterHour);
        }
        for (long wakeAt = Long.MAX_VALUE; now < Office.END; wakeAt = policy.startDue()) {
            now = Math.max(now, Math.min(wakeAt, steps.element().at()));
            while (!steps.isEmpty() && steps.element().at() <= now) {
                steps.remove().action().run();
            }
        }
        return new Score(repeated, waited, (double) warming / Office.HOUR);
    }

    Entry entry(Office.View view, String sql) {
        return entries.computeIfAbsent(view.region() + sql, key -> new Entry(view, sql, key));
    }

    boolean isValid(FillToken token) {
        return requireNonNull(entries.get(token.id())).valid;
    }

    void at(long moment, Runnable action) {
        steps.add(new Step(moment, serial++, action));
    }

    void warm(Entry entry, Runnable then) {
        warming += now >= Office.MEASURED_FROM ? entry.view.tile().millis() : 0;
        fill(entry, then);
    }

    private void read(Office.Visit visit) {
        Entry entry = entry(visit.view(), visit.view().sqlAt(now));
        boolean again = visit.view().tile().period() != Office.Period.NEVER_AGAIN && !seen.add(visit.view());
        if (again && now >= Office.MEASURED_FROM) {
            repeated++;
            waited += entry.valid ? 0 : 1;
        }
        if (entry.valid || entry.filling) {
            policy.read(entry, visit.user(), entry.valid);
        } else {
            fill(entry, () -> policy.read(entry, visit.user(), false));
        }
    }

    private void fill(Entry entry, Runnable then) {
        int table = entry.view.tile().table();
        long version = versions[table];
        entry.filling = true;
        at(now + entry.view.tile().millis(), () -> {
            entry.filling = false;
            entry.valid = versions[table] == version;
            if (entry.valid) {
                standing.computeIfAbsent(table, unused -> new ArrayList<>()).add(entry);
            }
            policy.ruled(entry, entry.valid);
            then.run();
        });
    }

    private void write(int table) {
        versions[table]++;
        for (Entry entry : Objects.requireNonNullElse(standing.remove(table), List.<Entry>of())) {
            entry.valid = false;
            policy.ruled(entry, false);
        }
    }
}
