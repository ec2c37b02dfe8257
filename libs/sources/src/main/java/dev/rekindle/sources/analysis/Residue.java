package dev.rekindle.sources.analysis;

/** What a statement may leave in its session that a rollback does not undo. */
public enum Residue {
    NOTHING,
    /** The plans of functions, in which a mislabelled immutable call may have been replaced by this caller's value. */
    PLANS,
    ANYTHING
}
