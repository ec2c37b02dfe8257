package dev.rekindle.catalog.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProducerTest {
    @Test
    void aConnectorsPrefixStandsForItsTopicsAndRequiresItsHeartbeats() {
        Producer producer = new Producer("shop", List.of(), List.of(), null, null, null, null);

        assertThat(producer.heartbeatsInForce()).isEqualTo("__debezium-heartbeat.shop");
        assertThat(covered(producer, "shop.public.sales")).contains("[public.sales]");
        assertThat(covered(producer, "shop.app.dbo.sales")).contains("[app.dbo.sales, .sales]");
        assertThat(covered(producer, "shop.routed")).contains("[]");
        assertThat(covered(producer, "shop")).contains("[]");
        assertThat(covered(producer, "shopping.public.sales")).isEmpty();
    }

    @Test
    void topicsMustSayWhetherHeartbeatsCome() {
        assertThatThrownBy(() -> new Producer(null, List.of("cdc.*"), List.of(), null, null, null, null))
                .hasMessageContaining("heartbeats");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "cdc\\..*", "{db}.sales", "a b", "*a*b*", "{table}.{table}"})
    void aPatternInAnotherSyntaxIsRefused(String pattern) {
        assertThatThrownBy(() -> new Producer(null, List.of(pattern), List.of(), "none", null, null, null))
                .hasMessageContaining("{table}");
    }

    @Test
    void aRegistrysUrlHoldsNoPassword() {
        assertThatThrownBy(() -> new Producer.Registry("https://reader:hush@registry.example", null, null))
                .hasMessageContaining("no login")
                .hasMessageNotContaining("hush");
    }

    private static Optional<String> covered(Producer producer, String topic) {
        return producer.patterns().stream()
                .filter(pattern -> pattern.matches(topic))
                .findFirst()
                .map(pattern -> pattern.tablesIn(topic).toString());
    }
}
