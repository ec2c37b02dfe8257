package dev.rekindle.sources;

import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.sources.wire.Address;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to use one source. {@code docs/configuration.md} describes each setting.
 *
 * @param captureAddress a direct connection with the REPLICATION attribute, to the primary if {@code address} is a standby
 * @param publication to stream with {@code pgoutput}, or null for {@code test_decoding}
 * @param replicaWait how long a query may wait for a standby to catch up
 */
public record SourceSettings(
        String name,
        Address address,
        Address captureAddress,
        Duration stalenessBound,
        Duration queryTimeout,
        int maxRowSize,
        Pool pool,
        NeverStore neverStore,
        @Nullable String publication,
        Duration replicaWait) {
    public static final Duration DEFAULT_BOUND = Duration.ofSeconds(2);
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);
    public static final Duration DEFAULT_REPLICA_WAIT = Duration.ofSeconds(10);

    public SourceSettings(
            String name,
            Address address,
            Address captureAddress,
            Duration stalenessBound,
            Duration queryTimeout,
            int maxRowSize,
            Pool pool) {
        this(name, address, captureAddress, stalenessBound, queryTimeout, maxRowSize, pool, NeverStore.NOTHING);
    }

    public SourceSettings(
            String name,
            Address address,
            Address captureAddress,
            Duration stalenessBound,
            Duration queryTimeout,
            int maxRowSize,
            Pool pool,
            NeverStore neverStore) {
        this(
                name,
                address,
                captureAddress,
                stalenessBound,
                queryTimeout,
                maxRowSize,
                pool,
                neverStore,
                null,
                DEFAULT_REPLICA_WAIT);
    }

    public SourceSettings with(@Nullable String otherPublication, Duration otherReplicaWait) {
        return new SourceSettings(
                name,
                address,
                captureAddress,
                stalenessBound,
                queryTimeout,
                maxRowSize,
                pool,
                neverStore,
                otherPublication,
                otherReplicaWait);
    }

    public SourceSettings withTimeout(Duration timeout) {
        return new SourceSettings(
                name,
                address,
                captureAddress,
                stalenessBound,
                timeout,
                maxRowSize,
                pool,
                neverStore,
                publication,
                replicaWait);
    }

    /** Whether queries and capture go to the same host, port and database. */
    boolean hasOneAddress() {
        return address.toString().equals(captureAddress.toString());
    }

    /**
     * Qualifies what identifies a server's run. A node follows only a stream that has the same limits on what is stored
     * and the same publication, so while the two disagree it opens no ticket.
     */
    public String server(String run) {
        return run + storageTerms();
    }

    /** Stands for the settings that decide which results may be stored. Empty if none is set. */
    public String storageTerms() {
        return neverStore.digest() + (publication == null ? "" : "/" + publication);
    }

    /** Heartbeats, and the samples that date them, each come this often. */
    public Duration heartbeatInterval() {
        return Ledger.beatWithin(stalenessBound);
    }

    /**
     * The limits on one process's use of the source.
     *
     * @param queue how many queries may wait for a connection
     * @param background how many of the connections background work may hold at once
     */
    public record Pool(int size, Duration waitLimit, Duration idleLimit, int queue, int background) {
        public static final Pool DEFAULT = new Pool(20, Duration.ofSeconds(5), Duration.ofMinutes(5), 1_000, 2);
    }
}
