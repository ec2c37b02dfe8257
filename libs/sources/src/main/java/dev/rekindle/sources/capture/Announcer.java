package dev.rekindle.sources.capture;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;

/**
 * Sends each commit on once other sessions can see it. Any sooner, and a result could be dropped and filled again from
 * the old rows. A commit that is held up, say for a synchronous standby, holds up neither later ones nor heartbeats:
 * no answer can be faulted for missing what nobody can see yet.
 */
final class Announcer {
    private static final Command SNAPSHOT = Command.of("select pg_catalog.pg_current_snapshot()");
    private static final int MAX_WAITING_BYTES = 32 << 20;
    private static final long MAX_RETRY_MILLIS = 20;

    private final Session session;
    private final Outbox outbox;
    private final BlockingQueue<Commit> received = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MAX_WAITING_BYTES);
    private final List<Commit> invisible = new ArrayList<>();
    private final Map<String, CompletableFuture<Passage>> expected = new ConcurrentHashMap<>();

    /**
     * A heartbeat's way through the stream: every visible commit before it has been sent.
     *
     * @param settled nothing was still waiting to become visible
     */
    record Passage(long position, boolean settled) {}

    Announcer(Session session, Outbox outbox) {
        this.session = session;
        this.outbox = outbox;
    }

    /** Gives up rather than keep the stream waiting, since a stream that is not read holds WAL. */
    void offer(Commit commit) throws InterruptedException {
        if (!room.tryAcquire(commit.size(), Session.PROMPT.toMillis(), MILLISECONDS)) {
            throw new RekindleException(ErrorCode.SOURCE_BUSY, "Commits arrive faster than they can be sent on.");
        }
        received.add(commit);
    }

    /** Completes when a commit with this message has passed. */
    CompletableFuture<Passage> expect(String message) {
        return expected.computeIfAbsent(message, unused -> new CompletableFuture<>());
    }

    void run() throws InterruptedException {
        long retryMillis = 0;
        while (!Thread.interrupted()) {
            Commit first = invisible.isEmpty() ? received.take() : received.poll(retryMillis, MILLISECONDS);
            List<Commit> batch = new ArrayList<>();
            Optional.ofNullable(first).ifPresent(batch::add);
            received.drainTo(batch);
            announce(batch);
            retryMillis = batch.isEmpty() ? Math.min(2 * retryMillis + 1, MAX_RETRY_MILLIS) : 1;
        }
    }

    private void announce(List<Commit> batch) throws InterruptedException {
        Map<Boolean, List<Commit>> byOwn =
                batch.stream().collect(Collectors.partitioningBy(commit -> expected.containsKey(commit.message())));
        List<Commit> heartbeats = byOwn.getOrDefault(true, List.of());
        invisible.addAll(byOwn.getOrDefault(false, List.of()));
        for (Commit heartbeat : heartbeats) {
            if (heartbeat.changesRows()) {
                invisible.add(heartbeat);
            } else {
                room.release(heartbeat.size());
            }
        }
        if (!invisible.isEmpty()) {
            sendVisible();
        }
        for (Commit heartbeat : heartbeats) {
            Optional.ofNullable(expected.remove(heartbeat.message()))
                    .ifPresent(passage -> passage.complete(new Passage(heartbeat.position(), invisible.isEmpty())));
        }
    }

    /** The identities are read after the snapshot, so none is older than a commit that it sees. */
    private void sendVisible() throws InterruptedException {
        List<TableName> tables = invisible.stream()
                .flatMap(commit -> commit.tables().stream())
                .filter(TableDraft::hasDetail)
                .map(TableDraft::table)
                .distinct()
                .toList();
        Snapshot snapshot = session.one(SNAPSHOT).snapshot(0);
        Map<TableName, ReplicaIdentity> identities = ReplicaIdentity.read(session, tables);
        List<Commit> visible = invisible.stream()
                .filter(commit -> snapshot.sees(commit.idNear(snapshot)))
                .toList();
        invisible.removeIf(commit -> snapshot.sees(commit.idNear(snapshot)));
        outbox.committed(visible.stream()
                .filter(Commit::changesRows)
                .map(commit -> commit.resolve(snapshot, identities))
                .toList());
        visible.forEach(commit -> room.release(commit.size()));
    }
}
