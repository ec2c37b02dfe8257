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

    CatalogEvents(Inbox inbox, StoredDefinitions definitions) {
        this.inbox = inbox;
        this.definitions = definitions;
    }

    @Blocking
    @Incoming("catalog")
    void follow(ConsumerRecords<byte[], byte[]> records) {
        inbox.read(records, event -> {
            if (event instanceof Event.OfCatalog concerning) {
                definitions.hear(concerning);
            }
        });
    }
}
