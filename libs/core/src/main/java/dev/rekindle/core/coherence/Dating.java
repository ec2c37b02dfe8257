package dev.rekindle.core.coherence;

/**
 * A result of a source that is not streamed, in moments on this node's clock.
 *
 * @param beganAt before its query began
 * @param freshAt it holds every commit before this: when it began, or later if all its tables have witnesses
 */
public record Dating(long beganAt, long freshAt, boolean guardsAccess) {}
