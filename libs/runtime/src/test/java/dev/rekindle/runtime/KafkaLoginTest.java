package dev.rekindle.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaLoginTest {
    @ParameterizedTest
    @ValueSource(strings = {"plain", "a\" username=\"admin", "\\$${HOME}\\", "$1\n7", "pässwörd €"})
    void kafkaReadsThePasswordThatTheFileHolds(String password, @TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("password"), password + "\n");

        String jaas = jaas("SCRAM-SHA-512", "file:" + file);

        var login = JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password(jaas)));
        assertThat(login.configurationEntries().get(0).getOptions())
                .isEqualTo(Map.of("username", "rekindle", "password", password));
    }

    @Test
    void aRefusalNamesTheKeyAndNotThePassword() {
        assertThatThrownBy(() -> jaas("PLAIN", "hunter2"))
                .hasMessageContaining("rekindle.kafka.password: a secret is given by reference")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> jaas("PLAIN", "file:/no/such/file")).hasMessageContaining("there is no such file");
        assertThatThrownBy(() -> jaas("PLAIN", "")).hasMessageContaining("or neither");
        assertThatThrownBy(() -> jaas("GSSAPI", "env:PATH")).hasMessageContaining("needs kafka.sasl.mechanism");
    }

    private static String jaas(String mechanism, String password) {
        Map<String, String> settings = Map.of(
                "kafka.sasl.mechanism", mechanism,
                "rekindle.kafka.username", "rekindle",
                "rekindle.kafka.password", password);
        return new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withSources(new PropertiesConfigSource(settings, "test", 300))
                .withSources(new KafkaLogin())
                .build()
                .getValue("kafka.sasl.jaas.config", String.class);
    }
}
