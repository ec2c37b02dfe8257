package dev.rekindle.invalidation;

import com.google.common.hash.HashCode;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.tracking.Probe;
import java.util.concurrent.CompletableFuture;

/** Runs probes at one source. No method blocks. */
interface Prober extends AutoCloseable {
    /** A digest of the probe's whole answer. */
    CompletableFuture<HashCode> poll(Probe probe, Cancellation cancellation);

    /** Closes the connections that are idle. */
    void rest();

    @Override
    void close();
}
