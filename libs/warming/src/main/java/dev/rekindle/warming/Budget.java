package dev.rekindle.warming;

import java.time.Duration;
import java.time.InstantSource;

/**
 * What one loader may spend of a source's time, and how gently. Time builds up evenly, to at most an hour's worth. While readers
 * keep the system busy or the source is slow, one query runs at a time, with a rest after each. It is thread-safe.
 */
public final class Budget {
    private static final double HOUR = 3_600_000;
    private static final long FIRST_PAUSE = 250;
    private static final long LONGEST_PAUSE = 60_000;

    /** A query that fails after this long, as one that times out does, says more of the source than of itself. */
    private static final long LONG_FAILURE = 1_000;

    /** A rest lasts this many times as long as the query before it. */
    private static final int REST = 4;

    /** For a local source it grows with the readers' rate, up to this. */
    private static final int LONGEST_REST = 100;

    private static final double LOAD_MEMORY = 2_000;
    private static final double BUSY_READS_PER_SECOND = 200;
    private static final double SLOWNESS_MEMORY = 300_000;

    private final InstantSource clock;
    private Limits limits;
    private double balance;
    private long updatedAt;
    private long pausedUntil;
    private int running;
    private int failures;
    private double slowness;
    private double liveReads;
    private double liveMillis;

    /**
     * Queries at once, and the source's time that they may take in an hour.
     *
     * @param local the source is on this machine, so its queries take processors from the hits
     */
    public record Limits(int concurrency, Duration timePerHour, boolean local) {
        public Limits(int concurrency, Duration timePerHour) {
            this(concurrency, timePerHour, false);
        }
    }

    public Budget(Limits limits, InstantSource clock) {
        this.clock = clock;
        this.limits = limits;
        this.balance = capacity();
        this.updatedAt = clock.millis();
    }

    /** A debt is kept, and what a greater budget adds is usable at once. */
    public synchronized void limit(Limits next) {
        update();
        double before = capacity();
        limits = next;
        balance = capacity() > before ? balance + capacity() - before : Math.min(balance, capacity());
    }

    public synchronized boolean hasTime() {
        update();
        return balance > 0;
    }

    /** How much of an hour's time is left, from 0 to 1. */
    public synchronized double level() {
        update();
        return balance <= 0 ? 0 : balance / capacity();
    }

    /** For work that is not warming, and that keeps its own count of what is running. */
    public synchronized void charge(double millis) {
        update();
        balance = Math.max(Math.min(balance, -capacity()), balance - millis);
    }

    /** Readers were given so many answers, which took the source so long. */
    public synchronized void served(long reads, double sourceMillis) {
        update();
        liveReads += reads;
        liveMillis += sourceMillis;
    }

    /** The earliest moment at which a warming might start, or {@link Long#MAX_VALUE} if one must end first. */
    public synchronized long readyAt() {
        update();
        if (running >= (isStrained() ? 1 : limits.concurrency())) {
            return Long.MAX_VALUE;
        }
        return Math.max(pausedUntil, balance > 0 ? updatedAt : updatedAt + 1_000);
    }

    /** Holds what a warming is expected to take, until it has ended. */
    public synchronized void begin(double expected) {
        running++;
        balance -= expected;
    }

    public synchronized void end(double expected, Outcome outcome) {
        update();
        running--;
        balance = Math.min(capacity(), balance + expected - outcome.spent());
        boolean ranLong = outcome.kind() == Outcome.Kind.FAILED && outcome.spent() >= LONG_FAILURE;
        if (outcome.kind() == Outcome.Kind.UNAVAILABLE || ranLong) {
            pause(FIRST_PAUSE << Math.min(failures++, 20));
        } else if (outcome.kind() == Outcome.Kind.FILLED) {
            failures = 0;
        }
        if (isStrained()) {
            double load = limits.local() ? Math.max(1, readsPerSecond() / BUSY_READS_PER_SECOND) : 1;
            pause((long) (Math.min(LONGEST_REST, REST * load) * outcome.spent()));
        }
    }

    /** A run of a query whose usual time is known, for a reader or for warming. */
    synchronized void timed(double took, double usual) {
        if (took > 0 && usual > 0) {
            slowness = 0.7 * slowness + (took > 2 * usual + 200 ? 0.3 : 0);
        }
    }

    public synchronized boolean isStrained() {
        return slowness > 0.4
                || readsPerSecond() > BUSY_READS_PER_SECOND
                || liveMillis / LOAD_MEMORY > limits.concurrency();
    }

    private double readsPerSecond() {
        return liveReads * 1_000 / LOAD_MEMORY;
    }

    private void pause(long millis) {
        pausedUntil = Math.max(pausedUntil, updatedAt + Math.min(LONGEST_PAUSE, millis));
    }

    private double capacity() {
        return (double) limits.timePerHour().toMillis();
    }

    private void update() {
        long now = clock.millis();
        long passed = now - updatedAt;
        if (passed > 0) {
            balance = Math.min(capacity(), balance + capacity() * passed / HOUR);
            double kept = Math.exp(-passed / LOAD_MEMORY);
            liveReads *= kept;
            liveMillis *= kept;
            slowness *= Math.exp(-passed / SLOWNESS_MEMORY);
        } else {
            pausedUntil += passed;
        }
        updatedAt = now;
    }
}
