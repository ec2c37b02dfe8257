package dev.rekindle.engine;

import dev.rekindle.core.event.EventSink;

/**
 * What this node remembers of one source's queries, with their literals, until a purge or a new definition ends it. A
 * read that began in an edition stores nothing after its end.
 */
final class Edition implements AutoCloseable {
    final QueryLog log;
    final Interest interest;
    final Keys keys;

    Edition(TrackedSource source, String name, EventSink events) {
        this.log = new QueryLog(source, name, events);
        this.interest = new Interest(source, name, events);
        this.keys = new Keys(source);
    }

    boolean isOver() {
        return log.isClosed();
    }

    @Override
    public void close() {
        log.close();
        interest.close();
    }
}
