package dev.rekindle.sources.capture;

import dev.rekindle.sources.wire.Replication;
import org.jspecify.annotations.Nullable;

/** Folds an output plug-in's messages into commits. */
interface CommitDecoder {
    /** The columns of a row that lie beyond this many bytes of its message are unknown. */
    int READ_LIMIT = 1024 * 1024;

    /** Returns the commit that this message ends, if it ends one. */
    @Nullable
    Commit accept(Replication.Output output);
}
