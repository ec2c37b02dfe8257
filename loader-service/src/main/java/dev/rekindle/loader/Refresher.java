package dev.rekindle.loader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import com.google.common.hash.Hashing;
import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Clearance;
import dev.rekindle.core.query.Query;
import dev.rekindle.engine.QueryEngine;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one source's results within their age for as long as they are read, and drops them after that.
 *
 * <p>A result is due at the shortest interval that any of its recent readers has, less up to a fifth that depends on its key,
 * so results that were filled together drift apart. It is also brought forward by as long as its last refresh took. A refresh
 * is a new fill under a new ticket, so one that fails leaves the old result as old as it was.
 *
 * <p>Every loader hears every reader. One is first for each key, and the others look a second later.
 */
final class Refresher {
    private static final long COVER_DELAY = Duration.ofSeconds(1).toNanos();
    private static final long FIRST_RETRY = Duration.ofSeconds(1).toNanos();
    private static final long LEAST_LONGEST_RETRY = Duration.ofSeconds(30).toNanos();
    private static final long QUERIES_SIZE = Runtime.getRuntime().maxMemory() / 8;
    private static final int MAX_KEYS = (int) (Runtime.getRuntime().maxMemory() / 4_096);
    private static final double SPREAD = 0.2;

    private final Host host;
    private final Ticker ticker;
    private final Map<CacheKey, Entry> entries = new HashMap<>();
    private final NavigableSet<Entry> planned = new TreeSet<>(
            Comparator.comparingLong((Entry entry) -> entry.dueAt).thenComparing(entry -> entry.key.digest()));
    private long queriesSize;
    private int running;

    /** No method may block. */
    interface Host {
        /** As {@link QueryEngine#refresh}. */
        CompletableFuture<Long> refresh(Query query, long unlessBegunAfter);

        /** Whether a read that was allowed at this revision of the catalog is known to be allowed still. */
        boolean stillAllows(long revision);

        boolean isFirstFor(CacheKey key);

        /** How many refreshes may be under way now, which is none in quiet hours. */
        int budget();

        /** How long to keep a result of which no read has been heard. */
        Duration idleAfter();

        /** The result has gone idle. */
        void release(FillToken token);

        /** A later result has taken this one's place. */
        void retire(FillToken token);

        /** Nobody may have the key's result any more. */
        void revoke(CacheKey key);
    }

    /** The times of one kind of reader. */
    private record Terms(long every, long idleAfter, boolean refreshed) {}

    private record Read(long at, long revision) {}

    private static final class Entry {
        final CacheKey key;
        final long heardOfAt;
        final Map<Terms, Read> reads = new HashMap<>(2);
        final Set<FillToken> tokens = new HashSet<>(2);
        long beganAt = ElapsedTime.NEVER;
        long retryAt = ElapsedTime.NEVER;
        long dueAt;
        long took;
        int failures;
        boolean running;

        @Nullable
        Query query;

        Entry(CacheKey key, long heardOfAt) {
            this.key = key;
            this.heardOfAt = heardOfAt;
        }
    }

    Refresher(Host host, Ticker ticker) {
        this.host = host;
        this.ticker = ticker;
    }

    synchronized void wanted(Event.ResultWanted wanted) {
        if (entries.size() >= MAX_KEYS && !entries.containsKey(wanted.key())) {
            return;
        }
        long now = ticker.read();
        Entry entry = entry(wanted.key());
        Query query = wanted.query();
        if (entry.query == null && query != null && queriesSize + query.weight() <= QUERIES_SIZE) {
            entry.query = query;
            queriesSize += query.weight();
        }
        // The definitions may have given it other times since those reads.
        entry.reads
                .values()
                .removeIf(read -> read.revision() < wanted.revision() && !host.stillAllows(read.revision()));
        entry.reads.merge(
                new Terms(
                        MILLISECONDS.toNanos(wanted.refreshEveryMs()),
                        MILLISECONDS.toNanos(wanted.idleAfterMs()),
                        query != null),
                new Read(now, wanted.revision()),
                (last, next) -> new Read(now, Math.max(last.revision(), next.revision())));
        entry.beganAt = Math.max(entry.beganAt, now - MILLISECONDS.toNanos(wanted.ageMs()));
        plan(entry);
    }

    synchronized void ruled(Verdict verdict) {
        if (verdict.status() == Verdict.Status.ADMITTED || verdict.status() == Verdict.Status.OUTDATED) {
            entry(verdict.key()).tokens.add(verdict.token());
        } else {
            entries.computeIfPresent(verdict.key(), (key, entry) -> {
                entry.tokens.remove(verdict.token());
                return entry.tokens.isEmpty() && entry.reads.isEmpty() ? null : entry;
            });
        }
    }

    /** No ticket stands any more. */
    synchronized void cleared() {
        entries.values().forEach(entry -> entry.tokens.clear());
    }

    /** Drops the results that have gone idle. */
    synchronized void inspect() {
        long now = ticker.read();
        long unheard = host.idleAfter().toNanos();
        for (Iterator<Entry> all = entries.values().iterator(); all.hasNext(); ) {
            Entry entry = all.next();
            boolean wasRead = !entry.reads.isEmpty();
            entry.reads.entrySet().removeIf(read -> isIdle(read, now));
            if (entry.reads.isEmpty() && (wasRead || now - entry.heardOfAt > unheard)) {
                all.remove();
                forgetQuery(entry);
                entry.tokens.forEach(host::release);
            }
        }
    }

    /** Starts what is due, the longest overdue first. Cheap when nothing is. */
    synchronized void startDue() {
        long now = ticker.read();
        while (!planned.isEmpty() && planned.first().dueAt <= now && running < host.budget()) {
            Entry entry = planned.first();
            // Its readers may have gone idle or lost their rights since it was planned.
            OptionalLong lead = plan(entry);
            Query query = entry.query;
            if (query != null && lead.isPresent() && entry.dueAt <= now) {
                planned.remove(entry);
                entry.running = true;
                running++;
                Set<FillToken> older = Set.copyOf(entry.tokens);
                host.refresh(query, now - lead.getAsLong())
                        .whenComplete((beganAt, failure) -> finished(entry, now, older, beganAt, failure));
            }
        }
    }

    synchronized int planned() {
        return planned.size() + running;
    }

    private synchronized void finished(
            Entry entry, long startedAt, Set<FillToken> older, @Nullable Long beganAt, @Nullable Throwable failure) {
        long now = ticker.read();
        running--;
        entry.running = false;
        if (failure != null && endsTheResult(RekindleException.of(failure))) {
            host.revoke(entry.key);
            forgetQuery(entry);
        } else if (beganAt == null || beganAt == ElapsedTime.NEVER) {
            long longest = Math.max(LEAST_LONGEST_RETRY, shortestInterval(entry).orElse(0));
            entry.retryAt = now + Math.min(longest, FIRST_RETRY << Math.min(entry.failures++, 20));
        } else {
            entry.failures = 0;
            entry.beganAt = Math.max(entry.beganAt, beganAt);
            if (beganAt >= startedAt) {
                entry.took = now - startedAt;
                // A node may hold one that Infinispan never heard of, which it would serve until its maximum age.
                older.stream().filter(entry.tokens::remove).forEach(host::retire);
            }
            // Even one that is due again at once goes behind those that are waiting.
            entry.retryAt = now + 1;
        }
        plan(entry);
    }

    /** The source now refuses the query, or what it was screened against has changed. */
    private static boolean endsTheResult(RekindleException failure) {
        return failure.code() == ErrorCode.ACCESS_DENIED
                || failure.sqlState().startsWith("42")
                || failure.sqlState().equals(Clearance.OUTDATED);
    }

    /** Returns the age at which it is to be refreshed, if it is to be. */
    private OptionalLong plan(Entry entry) {
        planned.remove(entry);
        OptionalLong every = entry.running || entry.query == null ? OptionalLong.empty() : shortestInterval(entry);
        if (every.isEmpty()) {
            return every;
        }
        double share = Integer.toUnsignedLong(Hashing.murmur3_32_fixed()
                        .hashUnencodedChars(entry.key.digest())
                        .asInt())
                / (double) (1L << Integer.SIZE);
        long spread = (long) (every.getAsLong() * (1 - SPREAD * share));
        long lead = Math.max(spread / 2, spread - entry.took);
        entry.dueAt = Math.max(entry.retryAt, entry.beganAt + lead) + (host.isFirstFor(entry.key) ? 0 : COVER_DELAY);
        planned.add(entry);
        return OptionalLong.of(lead);
    }

    private OptionalLong shortestInterval(Entry entry) {
        long now = ticker.read();
        return entry.reads.entrySet().stream()
                .filter(read -> read.getKey().refreshed()
                        && !isIdle(read, now)
                        && host.stillAllows(read.getValue().revision()))
                .mapToLong(read -> read.getKey().every())
                .min();
    }

    private static boolean isIdle(Map.Entry<Terms, Read> read, long now) {
        return now - read.getValue().at() > read.getKey().idleAfter();
    }

    private Entry entry(CacheKey key) {
        return entries.computeIfAbsent(key, unused -> new Entry(key, ticker.read()));
    }

    private void forgetQuery(Entry entry) {
        planned.remove(entry);
        queriesSize -= entry.query == null ? 0 : entry.query.weight();
        entry.query = null;
    }
}
