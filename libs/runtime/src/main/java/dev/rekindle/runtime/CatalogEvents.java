package dev.rekindle.runtime;

import dev.rekindle.catalog.repository.StoredDefinitions;
import dev.rekindle.core.event.Event;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Passes on the events that tell this process to read the repository. */
@Singleton
class CatalogEvents {
    private final Inbox inbox;
    private final StoredDefinitions definitions;
    private final jakarta.enterprise.event.Event<Event.RunWaiting> waiting;

    CatalogEvents(
            Inbox inbox, StoredDefinitions definitions, jakarta.enterprise.event.Event<Event.RunWaiting> waiting) {
        this.waiting = waiting;
        this.inbox = inbox;
        this.definitions = definitions;
    }

    @Blocking
    @Incoming("catalog")
    void follow(ConsumerRecords<byte[], byte[]> records) {
        inbox.read(records, event -> {
            if (event instanceof Event.RunWaiting run) {
                waiting.fire(run);
            } else if (event instanceof Event.OfCatalog concerning) {
                definitions.hear(concerning);
            }
        });
    }
}
