package dev.rekindle.core.coherence;

/**
 * How far a node had read the matcher's rulings.
 *
 * @param sequence of the last ruling
 * @param heartbeat the position of the last heartbeat. It dates a fill in terms that every node can turn into its own
 *     time, whatever their clocks say.
 */
public record Progress(Epoch epoch, long sequence, long heartbeat) {}
