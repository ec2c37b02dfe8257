package dev.rekindle.invalidation;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.event.Event;
import dev.rekindle.runtime.SourceDefinition;
import dev.rekindle.sources.capture.Capture;

/** One attempt to hold a source, and the epoch that follows if it succeeds. */
interface EpochRun extends AutoCloseable {
    /** Blocks until the attempt or its epoch has ended, and returns why it did. */
    RekindleException run(Capture.Host host);

    /** Whether the reason only means that another process has the source. */
    boolean isHeldElsewhere(RekindleException reason);

    /** Hears each of the source's events before the matcher does, even while no epoch is open. It must not block. */
    default void heard(Event event) {}

    void adjust(SourceDefinition next);

    void requestHeartbeat();

    /** Ends it from any thread. The first reason stands. */
    void end(Throwable reason);

    @Override
    default void close() {
        end(new RekindleException(ErrorCode.CANCELLED, "invalidation-service is stopping."));
    }
}
