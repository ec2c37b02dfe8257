package dev.rekindle.runtime;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.PublisherDecorator;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * Holds back each channel until its consumer exists. None can be made while the broker's name does not resolve, and a
 * channel that has failed on that stays deaf, even if it is subscribed to again. The sender logs the cause.
 */
@Singleton
class PatientChannels implements PublisherDecorator {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final KafkaClientService clients;

    PatientChannels(KafkaClientService clients) {
        this.clients = clients;
    }

    @Override
    public Multi<? extends Message<?>> decorate(
            Multi<? extends Message<?>> channel, List<String> names, boolean isConnector) {
        return isConnector ? consumerMade(names.get(0)).onItem().transformToMulti(made -> channel) : channel;
    }

    private Uni<Void> consumerMade(String channel) {
        return Uni.createFrom()
                .<Void>deferred(() -> clients.getConsumer(channel).runOnPollingThread(consumer -> {}))
                .onFailure(KafkaException.class)
                .retry()
                .withBackOff(PAUSE, PAUSE)
                .indefinitely();
    }
}
