package dev.rekindle.core.coherence;

import dev.rekindle.core.Labels;
import dev.rekindle.core.tracking.Tracking;

/**
 * One unbroken run of a source's change stream, or of one elected matcher. No ticket outlives its epoch.
 *
 * @param server identifies the database and the run of its server, or without a stream, the epoch itself
 * @param openedAt microseconds by the source's clock, after the slot's consistent point, or the election's term
 */
public record Epoch(String server, long openedAt) {
    private static final String UNSTREAMED = "unstreamed/";

    /** How the server of each epoch begins, for a source of this identity that is not streamed. */
    public static String unstreamed(Tracking.Kind tracking, String identity) {
        return UNSTREAMED + Labels.of(tracking) + "/" + identity + "/";
    }

    public boolean isStreamed() {
        return !server.startsWith(UNSTREAMED);
    }
}
