package dev.rekindle.core.coherence;

/**
 * One unbroken run of a source's change stream. No ticket outlives its epoch.
 *
 * @param server identifies the database and the run of its server
 * @param openedAt microseconds by the source's clock, after the slot's consistent point
 */
public record Epoch(String server, long openedAt) {}
