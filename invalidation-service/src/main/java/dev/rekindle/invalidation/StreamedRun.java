package dev.rekindle.invalidation;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.core.tracking.Tracking;
import dev.rekindle.runtime.SourceDefinition;
import dev.rekindle.sources.capture.Capture;

/** An epoch of PostgreSQL's change stream, which belongs to whoever holds the slot. */
final class StreamedRun implements EpochRun {
    private final Capture capture;
    private final Dialect dialect;
    private final String slot;
    private final EventSink events;

    StreamedRun(SourceDefinition source, String slot, EventSink events) {
        this.capture = new Capture(source.settings());
        this.dialect = source.settings().address().url().dialect();
        this.slot = slot;
        this.events = events;
    }

    @Override
    public RekindleException run(Capture.Host host) {
        if (dialect != Dialect.POSTGRESQL) {
            return Tracking.notStreamable();
        }
        RekindleException reason = capture.run(slot, events, host);
        return reason.code() == ErrorCode.UNSUPPORTED
                ? new RekindleException(ErrorCode.UNSUPPORTED, reason.getMessage() + " " + Tracking.ALTERNATIVES)
                : reason;
    }

    @Override
    public boolean isHeldElsewhere(RekindleException reason) {
        return Capture.isHeldElsewhere(reason);
    }

    @Override
    public void adjust(SourceDefinition next) {
        capture.adjust(next.settings());
    }

    @Override
    public void requestHeartbeat() {
        capture.requestHeartbeat();
    }

    @Override
    public void end(Throwable reason) {
        capture.end(reason);
    }
}
