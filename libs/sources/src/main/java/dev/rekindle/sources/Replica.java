package dev.rekindle.sources;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Link;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a query on a standby back until that has replayed all that the primary had written when the query was asked for.
 * Its answer, its catalog and its grants are then as fresh as the primary's own would have been.
 *
 * <p>Each session is judged for itself, since one address may lead to several standbys. Positions compare only along one
 * history, so a standby must also be of the primary's cluster, never be ahead of it, and know its latest {@link
 * Primary.Witness}. Timelines would not do: a role without privileges learns a standby's only minutes late.
 */
final class Replica implements AutoCloseable {
    private static final long MAX_POLL_MILLIS = 16;
    /** For a standby that has still not got to where it last kept a query waiting in vain. */
    private static final Duration SHORT_WAIT = Duration.ofSeconds(1);

    private static final Command CLUSTER = Command.of(
            "select pg_catalog.concat(system_identifier, '/', pg_catalog.current_database()) from pg_catalog.pg_control_system()");

    private final Primary primary = new Primary();
    private final Cache<String, String> clusters =
            Caffeine.newBuilder().maximumSize(64).build();
    private final Cache<String, Primary.Witness> witnessed =
            Caffeine.newBuilder().maximumSize(64).build();
    private final AtomicInteger strayings = new AtomicInteger();
    private volatile @Nullable String astray;
    private volatile @Nullable Shortfall shortfall;

    /** The standby {@code run} has every commit that {@code primaryRun} had. */
    record CaughtUp(String run, String primaryRun) {}

    private record Shortfall(CaughtUp wanted, long log, String explanation) {}

    /**
     * Blocks. Returns null if the session's server answers for itself: it is a primary, or no other is known.
     *
     * @param askedAt by {@link System#nanoTime}
     */
    @Nullable
    CaughtUp await(Session session, long askedAt, SourceSettings settings, Cancellation cancellation) {
        if (!session.openedOnStandby() || settings.hasOneAddress()) {
            return null;
        }
        session.timeout(Session.PROMPT);
        ServerState own = ServerState.of(session);
        if (!own.standby()) {
            return null;
        }
        Primary.Mark mark = primary.markAfter(askedAt, settings);
        if (mark.state().run().equals(own.run())) {
            return null;
        }
        requireRelated(own, () -> session.one(CLUSTER), mark.state(), settings);
        CaughtUp wanted = new CaughtUp(own.run(), mark.state().run());
        Duration limit = isStillShort(wanted, own)
                ? Comparators.min(SHORT_WAIT, settings.replicaWait())
                : settings.replicaWait();
        Stopwatch waited = Stopwatch.createStarted();
        for (long pause = 0;
                own.log() < mark.state().log();
                pause = Math.min(Math.max(1, 2 * pause), MAX_POLL_MILLIS)) {
            if (waited.elapsed().compareTo(limit) > 0) {
                throw behind(own, wanted, mark.state().log(), settings);
            }
            if (pause == MAX_POLL_MILLIS) {
                primary.flush(mark, settings);
            }
            Uninterruptibles.sleepUninterruptibly(pause, MILLISECONDS);
            cancellation.throwIfCancelled();
            own = ServerState.of(session);
            if (!own.standby()) {
                return null;
            }
            if (!own.run().equals(wanted.run())) {
                throw changedServer();
            }
        }
        if (own.log() > mark.state().log()
                && own.log()
                        > primary.markAfter(System.nanoTime(), settings).state().log()) {
            throw strayed(settings);
        }
        requireKnows(requireNonNull(mark.witness()), session, own, settings);
        return wanted;
    }

    /** Where the primary stands, after {@code own} was read over the link. */
    ServerState primaryOf(ServerState own, Link link, SourceSettings settings) {
        ServerState state = primary.use(settings, session -> ServerState.of(session, own.user()));
        if (state.run().equals(own.run())) {
            return own;
        }
        requireRelated(own, () -> link.use(settings.address(), session -> session.one(CLUSTER)), state, settings);
        if (own.log() > state.log()) {
            throw strayed(settings);
        }
        if (!isStillShort(new CaughtUp(own.run(), state.run()), own)) {
            shortfall = null;
        }
        return state;
    }

    /** How often it has been found to have left its primary's history. */
    int strayings() {
        return strayings.get();
    }

    /** Why queries have been failing, if that still holds. */
    Optional<String> problem() {
        return Optional.ofNullable(astray)
                .or(() -> Optional.ofNullable(shortfall).map(Shortfall::explanation));
    }

    static RekindleException changedServer() {
        return new RekindleException(
                ErrorCode.SOURCE_BUSY,
                "The connection moved to another replica than the one whose lag was checked. A pooler must lead to one server.");
    }

    void disconnect() {
        primary.disconnect();
    }

    @Override
    public void close() {
        primary.close();
    }

    private void requireRelated(ServerState own, Supplier<Row> ownCluster, ServerState other, SourceSettings settings) {
        if (other.standby()) {
            throw new RekindleException(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    "Both of its URLs lead to standbys. Give the primary as the capture URL.");
        }
        String its = clusters.get(own.run(), run -> ownCluster.get().text(0));
        String primarys = clusters.get(
                other.run(),
                run -> primary.use(settings, session -> session.one(CLUSTER).text(0)));
        if (!its.equals(primarys)) {
            throw new RekindleException(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    "The replica at %s is of another cluster or database than the primary at %s. Correct one of the URLs."
                            .formatted(settings.address(), settings.captureAddress()));
        }
    }

    private void requireKnows(Primary.Witness witness, Session session, ServerState own, SourceSettings settings) {
        if (!witness.equals(witnessed.getIfPresent(own.run()))) {
            if (!witness.outcomes().areKnownTo(session)) {
                throw strayed(settings);
            }
            witnessed.put(own.run(), witness);
            astray = null;
        }
    }

    private boolean isStillShort(CaughtUp wanted, ServerState own) {
        Shortfall last = shortfall;
        return last != null && last.wanted().equals(wanted) && own.log() < last.log();
    }

    private RekindleException behind(ServerState own, CaughtUp wanted, long log, SourceSettings settings) {
        String explanation = "The replica at %s is further behind its primary than replica-wait, which is %d ms. %s"
                .formatted(
                        settings.address(),
                        settings.replicaWait().toMillis(),
                        own.paused()
                                ? "Its replay is paused: run SELECT pg_wal_replay_resume() there."
                                : "It lacks %d bytes of the log. Check that it follows %s, on that server's timeline."
                                        .formatted(log - own.log(), settings.captureAddress()));
        if (!isStillShort(wanted, own)) {
            shortfall = new Shortfall(wanted, log, explanation);
        }
        return new RekindleException(ErrorCode.SOURCE_BUSY, explanation);
    }

    private RekindleException strayed(SourceSettings settings) {
        String explanation =
                "The replica at %s is on another timeline than the primary at %s. Point the capture URL at the primary that it follows."
                        .formatted(settings.address(), settings.captureAddress());
        if (astray == null) {
            strayings.incrementAndGet();
        }
        primary.wantNewWitness();
        astray = explanation;
        return new RekindleException(ErrorCode.SOURCE_UNAVAILABLE, explanation);
    }
}
