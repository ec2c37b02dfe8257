package dev.rekindle.sources;

import dev.rekindle.sources.wire.Address;
import java.time.Duration;

/**
 * How to use one source. {@code docs/configuration.md} describes each setting.
 *
 * @param captureAddress a direct connection with the REPLICATION attribute
 */
public record SourceSettings(
        String name,
        Address address,
        Address captureAddress,
        Duration stalenessBound,
        Duration queryTimeout,
        int maxRowSize,
        Pool pool) {

    /** Heartbeats, and the samples that date them, each come this often. */
    public Duration heartbeatInterval() {
        return stalenessBound.dividedBy(8);
    }

    /**
     * The limits on one process's use of the source.
     *
     * @param queue how many queries may wait for a connection
     * @param background how many of the connections background work may hold at once
     */
    public record Pool(int size, Duration waitLimit, Duration idleLimit, int queue, int background) {}
}
