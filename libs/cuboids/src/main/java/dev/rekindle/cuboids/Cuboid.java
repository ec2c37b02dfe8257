package dev.rekindle.cuboids;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Ticket;
import dev.rekindle.core.footprint.CatalogObject;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Calculator;
import dev.rekindle.cuboids.CuboidStatus.State;
import dev.rekindle.cuboids.star.Needs;
import dev.rekindle.cuboids.star.StarQuery;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One cuboid on this node, and its standing.
 *
 * <p>Its ticket is admitted before it is built, and from then on the matcher sends every commit to its tables among the rulings.
 * They are queued before the ledger moves on, and a reader applies the queue after looking at the ledger. So what the reader sees
 * is at least as fresh as the ledger said. Once it has ended, for whatever reason, nothing brings it back.
 */
final class Cuboid {
    private static final Logger LOG = LoggerFactory.getLogger(Cuboid.class);
    private static final long MAX_QUEUE = 32L << 20;
    /** A reader holds the lock for one small query on the source. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    final Host host;
    final Family family;
    final Needs needs;
    final FillToken token = FillToken.next();
    final Contents contents;
    final Upkeep upkeep;
    /** Cancelled when it ends. */
    final Cancellation life = new Cancellation();

    final LongAdder answers = new LongAdder();
    volatile @Nullable Ticket ticket;
    volatile long usedAt;
    volatile long renewedAt;
    volatile long restsUntil;
    volatile long bytes;
    volatile int cells;
    volatile String endedBy = "";
    volatile State state = State.BUILDING;

    private final long maxBytes;
    private final Set<TableName> tables;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private final Queue<Transaction> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong queueSize = new AtomicLong();
    private volatile Map<CatalogObject, Long> definitions = Map.of();
    private volatile Cancellation load = new Cancellation();

    Cuboid(Host host, Family family, Needs needs, long maxBytes, long now) {
        this.host = host;
        this.family = family;
        this.needs = needs;
        this.maxBytes = maxBytes;
        contents = new Contents(needs);
        upkeep = new Upkeep(needs, contents);
        tables = needs.nodes().stream()
                .flatMap(node -> node.relation().members().stream())
                .collect(Collectors.toSet());
        usedAt = now;
        renewedAt = now;
        restsUntil = now;
        life.onCancel(why -> load.cancel(why));
    }

    /** For one query at a time. It is cancelled when the cuboid ends, and may be cancelled without ending it. */
    Cancellation nextLoad() {
        Cancellation next = new Cancellation();
        load = next;
        life.throwIfCancelled();
        return next;
    }

    Set<TableName> tables() {
        return tables;
    }

    void holdUnder(Ticket opened) {
        definitions = opened.footprint().definitions().stream()
                .collect(
                        Collectors.toMap(Footprint.Definition::object, Footprint.Definition::fingerprint, (a, b) -> a));
        ticket = opened;
    }

    boolean agreesWith(List<Footprint.Definition> others) {
        return others.stream()
                .allMatch(seen -> definitions.getOrDefault(seen.object(), seen.fingerprint()) == seen.fingerprint());
    }

    /** On the thread that applies rulings. */
    void hear(List<Transaction> commits) {
        for (Transaction commit : commits) {
            if (!life.isCancelled() && !Collections.disjoint(commit.tables(), tables)) {
                queue.add(commit);
                if (queueSize.addAndGet(Sizes.of(commit)) > MAX_QUEUE) {
                    end("Changes came faster than they could be applied.");
                }
            }
        }
    }

    void end(String why) {
        if (!life.isCancelled()) {
            endedBy = why;
            LOG.info("A cuboid of {} on source {} has ended. {}", needs.fact(), host.name(), why);
            life.cancel(new RekindleException(ErrorCode.CANCELLED, why));
        }
    }

    /** Changes its contents, once what is queued has been applied. A change that fails ends it. */
    <T> T change(Supplier<T> work) {
        lock.writeLock().lock();
        try {
            return changeLocked(work);
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** Applies what is queued, unless that takes too long to begin. Returns whether it has, and still stands. */
    boolean catchUp(Duration patience) {
        if (queueSize.get() == 0) {
            return !life.isCancelled();
        }
        if (!Uninterruptibles.tryLockUninterruptibly(lock.writeLock(), patience)) {
            return false;
        }
        try {
            return changeLocked(() -> true);
        } catch (InexactException | RekindleException ended) {
            return false;
        } finally {
            lock.writeLock().unlock();
        }
    }

    /**
     * The arrays for the query's last step, with every commit that the ledger had heard of when this was called.
     *
     * <p>The query's own result will be kept under the definitions that it saw. So they must be the cuboid's too, or a right that
     * has just been taken away could outlive the news of it.
     */
    Optional<List<String>> derive(StarQuery query, Footprint footprint, Calculator source) {
        if (!agreesWith(footprint.definitions())
                || !host.ledger().isValid(token)
                || !catchUp(PATIENCE)
                || !Uninterruptibles.tryLockUninterruptibly(lock.readLock(), PATIENCE)) {
            return Optional.empty();
        }
        try {
            return !life.isCancelled() && upkeep.isRightFor(query, footprint)
                    ? Derivation.of(query, contents, source)
                    : Optional.empty();
        } finally {
            lock.readLock().unlock();
        }
    }

    private <T> T changeLocked(Supplier<T> work) {
        life.throwIfCancelled();
        try {
            for (Transaction commit = queue.poll(); commit != null; commit = queue.poll()) {
                upkeep.apply(commit);
                queueSize.addAndGet(-Sizes.of(commit));
            }
            T outcome = work.get();
            bytes = contents.bytes();
            cells = contents.cells.size();
            state = upkeep.isWhole() ? State.LIVE : upkeep.isBuilt() ? State.REPAIRING : State.BUILDING;
            if (bytes > maxBytes) {
                throw new InexactException("It needs more than half of rekindle.deriving.memory.", needs);
            }
            return outcome;
        } catch (RuntimeException | Error e) {
            end(String.valueOf(e.getMessage()));
            throw e;
        }
    }
}
