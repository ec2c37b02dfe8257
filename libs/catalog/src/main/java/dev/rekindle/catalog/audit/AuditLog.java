package dev.rekindle.catalog.audit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.source.Dialect;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes reads and refusals to the repository in batches, and lists and prunes the log. Recording and listing
 * never block. Records wait in memory while the repository is down, until there is no room for more.
 */
public final class AuditLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
    private static final Duration FLUSH = Duration.ofMillis(200);
    private static final Duration PRUNE = Duration.ofHours(1);
    private static final int BATCH = 10_000;
    private static final long RECORD_BYTES = 200;
    private static final int MAX_REFUSALS = 1_000_000;

    private final ScheduledExecutorService writer = Threads.timer("audit-write");
    private final ScheduledExecutorService reader = Threads.timer("audit-read");
    private final Queue<Read> reads = new ConcurrentLinkedQueue<>();
    private final RefusalTally refusals = new RefusalTally();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final Database database;
    private final Limits limits;
    private volatile boolean closed;

    // Only the writer uses these.
    private final List<AuditRecord> batch = new ArrayList<>();
    private final Stopwatch period = Stopwatch.createStarted();
    private long batchBytes;
    private boolean failing;

    private record Read(AuditRecord record, Dialect dialect) {}

    /** {@code queueBytes} is for the reads that are yet to be written. */
    public record Limits(Duration retention, long queueBytes) {}

    public AuditLog(Database database, Limits limits) {
        this.database = database;
        this.limits = limits;
        writer.scheduleWithFixedDelay(this::flush, FLUSH.toMillis(), FLUSH.toMillis(), MILLISECONDS);
        reader.scheduleWithFixedDelay(
                this::prune, 10, Math.min(PRUNE.toSeconds(), limits.retention().toSeconds()), SECONDS);
    }

    /** Refuses a read before it costs the source anything, if its record would have no room now. */
    public void requireRoom() {
        if (closed || queuedBytes.get() >= limits.queueBytes()) {
            throw new RekindleException(
                    ErrorCode.OVERLOADED,
                    "This read must be audited, and the audit log cannot take it now. Try again.");
        }
    }

    /** Queues a read's record, or refuses the read. Its detail is the SQL, whose literals are taken out later. */
    public void read(AuditRecord record, Dialect dialect) {
        requireRoom();
        queuedBytes.addAndGet(size(record));
        reads.add(new Read(record, dialect));
    }

    public void refusal(AuditRecord record) {
        refusals.add(record);
    }

    public long queuedBytes() {
        return queuedBytes.get();
    }

    /** Includes what this node has queued so far. */
    public CompletableFuture<List<AuditTable.Entry>> list(AuditFilter filter) {
        return CompletableFuture.runAsync(this::flush, writer)
                .thenApplyAsync(flushed -> database.run(handle -> AuditTable.select(handle, filter)), reader);
    }

    @Override
    public void close() {
        closed = true;
        reader.shutdown();
        CompletableFuture.runAsync(this::flush, writer)
                .completeOnTimeout(null, 5, SECONDS)
                .join();
        writer.shutdown();
        if (queuedBytes.get() > 0) {
            LOG.error("Some audit records are lost: the repository did not take them before shutdown.");
        }
    }

    private void flush() {
        try {
            // Bounded, so that a listing gets its turn however fast reads arrive.
            long due = queuedBytes.get();
            do {
                if (batch.isEmpty()) {
                    fill();
                }
                if (batch.isEmpty()) {
                    return;
                }
                database.write(handle -> {
                    AuditTable.insert(handle, batch);
                    return true;
                });
                queuedBytes.addAndGet(-batchBytes);
                due -= batchBytes;
                batch.clear();
                batchBytes = 0;
                failing = false;
            } while (due > 0 || closed);
        } catch (RuntimeException e) {
            if (!failing) {
                LOG.warn("Audit records are waiting for the repository: {}", Database.reason(e));
            }
            failing = true;
        }
    }

    private void fill() {
        boolean endPeriod = closed || period.elapsed().compareTo(RefusalTally.PERIOD) >= 0;
        if (endPeriod) {
            period.reset().start();
        }
        batch.addAll(refusals.take(endPeriod));
        Map<List<Object>, String> outlines = new HashMap<>();
        while (batch.size() < BATCH && !reads.isEmpty()) {
            Read read = reads.remove();
            String sql = Strings.nullToEmpty(read.record().detail());
            batchBytes += size(read.record());
            batch.add(read.record()
                    .withDetail(outlines.computeIfAbsent(
                            List.of(sql, read.dialect()), key -> SqlOutline.of(sql, read.dialect()))));
        }
    }

    /** Deletes what is past its retention. It blocks, and runs by itself every hour. */
    public void prune() {
        Instant oldest = Instant.now().minus(limits.retention());
        try {
            int deleted;
            do {
                deleted = database.run(handle -> AuditTable.deleteOlder(handle, oldest, BATCH)
                        + AuditTable.deleteRefusalsBeyond(handle, MAX_REFUSALS, BATCH));
            } while (deleted >= BATCH && !closed);
        } catch (RuntimeException e) {
            LOG.warn("Could not prune the audit log: {}", Database.reason(e));
        }
    }

    private static long size(AuditRecord record) {
        return RECORD_BYTES + Strings.nullToEmpty(record.detail()).length();
    }
}
