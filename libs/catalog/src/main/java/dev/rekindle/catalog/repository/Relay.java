package dev.rekindle.catalog.repository;

import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.Wakeup;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes the outbox. An event only hastens what each node's next renewal would do, so it may be late or repeated. */
final class Relay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    /** How often a node says which repository it uses, and picks up what a writer left unpublished. */
    static final Duration PERIOD = Duration.ofSeconds(5);

    private final Database database;
    private final EventSink events;
    private final Wakeup wakeup = new Wakeup();
    private volatile @Nullable String repository;
    private volatile boolean closed;

    Relay(Database database, EventSink events) {
        this.database = database;
        this.events = events;
        Threads.start("catalog-relay", this::run);
    }

    /** The identifier that the repository was given when it was made, once that has been read. */
    @Nullable
    String repository() {
        return repository;
    }

    void publishSoon() {
        wakeup.request();
    }

    @Override
    public void close() {
        closed = true;
        wakeup.request();
    }

    private void run() {
        try {
            while (!closed) {
                try {
                    publish();
                } catch (RekindleException | CompletionException e) {
                    LOG.debug("The outbox must wait: {}", Database.reason(e));
                }
                wakeup.await(PERIOD);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    /** The latest revision stands for all that are unpublished. */
    private void publish() {
        Event.CatalogRevision event =
                database.run(handle -> handle.select("SELECT identifier, revision FROM rekindle_repository")
                        .map((row, context) -> new Event.CatalogRevision(row.getString(1), row.getLong(2)))
                        .one());
        repository = event.repository();
        events.send(event).join();
        database.run(handle -> handle.execute(
                "UPDATE rekindle_revisions SET published = TRUE WHERE revision <= ? AND NOT published",
                event.revision()));
    }
}
