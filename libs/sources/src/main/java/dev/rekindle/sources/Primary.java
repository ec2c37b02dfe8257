package dev.rekindle.sources;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sources.capture.Heartbeats;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Link;
import dev.rekindle.sources.wire.Session;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The server at a replica's capture URL. Callers who arrive together share one reading of it. */
final class Primary implements AutoCloseable {
    private static final long WITNESS_LIFE = Duration.ofSeconds(1).toNanos();
    private static final String UNFLUSHED = "select pg_catalog.pg_current_wal_flush_lsn() - '0/0' < $1::numeric";

    private final Link link = new Link("rekindle-primary");
    private CompletableFuture<Mark> last = new CompletableFuture<>();
    private long lastBegunAt = System.nanoTime();
    private @Nullable Witness witness;
    private long flushedTo;

    /** A place in the log, which holds every commit so far and the witness. It has none if this is a standby too. */
    record Mark(ServerState state, @Nullable Witness witness) {}

    /** Recent transactions, whose outcomes a server with another history is unlikely to share. */
    record Witness(String run, Heartbeats.Outcomes outcomes, long madeAt) {}

    <T> T use(SourceSettings settings, Function<Session, T> work) {
        try {
            return link.use(settings.captureAddress(), work);
        } catch (RekindleException e) {
            throw new RekindleException(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    e.sqlState(),
                    "Its url is a replica, whose lag is unknown without the primary at its capture URL. "
                            + e.getMessage(),
                    e);
        }
    }

    /** One that was read after this moment of {@link System#nanoTime}. */
    synchronized Mark markAfter(long moment, SourceSettings settings) {
        if (lastBegunAt - moment <= 0 || !last.isDone()) {
            lastBegunAt = System.nanoTime();
            last = new CompletableFuture<>();
            try {
                last.complete(use(settings, this::read));
            } catch (RekindleException e) {
                last.completeExceptionally(e);
            }
        }
        try {
            return last.join();
        } catch (CompletionException failed) {
            throw RekindleException.of(failed);
        }
    }

    /** A replica is sent only what has been flushed, and a quiet primary may leave the end of its log unflushed for long. */
    synchronized void flush(Mark mark, SourceSettings settings) {
        if (mark.state().log() > flushedTo) {
            flushedTo = mark.state().log();
            use(
                    settings,
                    session -> session.one(Command.of(UNFLUSHED, flushedTo)).flag(0)
                            ? Heartbeats.commit(session, "")
                            : 0L);
        }
    }

    synchronized void wantNewWitness() {
        witness = null;
    }

    void disconnect() {
        link.disconnect();
    }

    @Override
    public void close() {
        link.close();
    }

    private Mark read(Session session) {
        ServerState state = ServerState.of(session);
        if (state.standby()) {
            return new Mark(state, null);
        }
        long now = System.nanoTime();
        if (witness == null || !witness.run().equals(state.run()) || now - witness.madeAt() > WITNESS_LIFE) {
            witness = new Witness(state.run(), Heartbeats.writeAtRandom(session), now);
            state = ServerState.of(session);
            Heartbeats.commit(session, "");
            flushedTo = state.log();
        }
        return new Mark(state, witness);
    }
}
