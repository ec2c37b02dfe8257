package dev.rekindle.runtime;

import com.google.common.base.Ticker;
import dev.rekindle.cluster.infinispan.InfinispanStore;
import dev.rekindle.cluster.infinispan.Membership;
import dev.rekindle.cluster.kafka.EventCodec;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.ElapsedTime;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.smallrye.common.annotation.Identifier;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Joins this process to Kafka and Infinispan. Neither holds up start-up. */
@Singleton
class ClusterBeans {
    @Produces
    @Singleton
    Ticker ticker() {
        return new ElapsedTime();
    }

    @Produces
    @Singleton
    EventCodec codec(Settings settings) {
        return new EventCodec(settings.deployment());
    }

    @Produces
    @Singleton
    KafkaEvents events(
            Settings settings, EventCodec codec, @Identifier("default-kafka-broker") Map<String, Object> connection) {
        return new KafkaEvents(settings.deployment(), codec, connection);
    }

    void closeEvents(@Disposes KafkaEvents events) {
        events.close();
    }

    @Produces
    @Singleton
    InfinispanStore store(
            RekindleConfig config,
            Settings settings,
            MeterRegistry metrics,
            @ConfigProperty(name = "service.stores-results", defaultValue = "false") boolean storesResults) {
        RekindleConfig.Cluster cluster = config.cluster();
        InfinispanStore store = new InfinispanStore(
                new Membership(
                        settings.deployment(),
                        cluster.bindAddress(),
                        cluster.port(),
                        cluster.peers().orElse(List.of())),
                new InfinispanStore.Capacity(storesResults ? settings.resultMemory() : 0, settings.maxResults()));
        metrics.gauge("rekindle.cluster.members", store, InfinispanStore::members);
        metrics.gauge("rekindle.results.stored", store, InfinispanStore::storedHere);
        metrics.more().counter("rekindle.cluster.failures", Tags.empty(), store, InfinispanStore::failures);
        return store;
    }

    void closeStore(@Disposes InfinispanStore store) {
        store.close();
    }
}
