package dev.rekindle.runtime;

import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.PropertiesConfigSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Turns {@code rekindle.kafka.*} into the JAAS text that Kafka's clients log in with, whatever the password holds. */
public final class KafkaLogin implements ConfigSourceFactory {
    private static final String USERNAME = "rekindle.kafka.username";
    private static final String PASSWORD = "rekindle.kafka.password";

    /** Below anything that an operator sets. */
    private static final int ORDINAL = 200;

    /** To JAAS, or to the expressions in settings. */
    private static final Pattern SPECIAL = Pattern.compile("[\"\\\\$\\p{Cntrl}]");

    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
        Optional<String> user = value(context, USERNAME);
        Optional<String> password = value(context, PASSWORD);
        if (user.isPresent() != password.isPresent()) {
            throw new ConfigurationException("Give both %s and %s, or neither.".formatted(USERNAME, PASSWORD));
        }
        if (user.isEmpty()) {
            return List.of();
        }
        String module =
                switch (value(context, "kafka.sasl.mechanism").orElse("")) {
                    case "PLAIN" -> "org.apache.kafka.common.security.plain.PlainLoginModule";
                    case "SCRAM-SHA-256", "SCRAM-SHA-512" -> "org.apache.kafka.common.security.scram.ScramLoginModule";
                    default ->
                        throw new ConfigurationException(
                                USERNAME + " needs kafka.sasl.mechanism to be SCRAM-SHA-512, SCRAM-SHA-256 or PLAIN.");
                };
        String login = "%s required username=%s password=%s;"
                .formatted(module, quoted(user.get()), quoted(Settings.read(PASSWORD, password.orElseThrow())));
        return List.of(new PropertiesConfigSource(Map.of("kafka.sasl.jaas.config", login), "Kafka login", ORDINAL));
    }

    private static String quoted(String text) {
        String escaped = SPECIAL.matcher(text)
                .replaceAll(special -> Matcher.quoteReplacement(
                        "\\%03o".formatted((int) special.group().charAt(0))));
        return '"' + escaped + '"';
    }

    private static Optional<String> value(ConfigSourceContext context, String key) {
        return Optional.ofNullable(context.getValue(key))
                .map(ConfigValue::getValue)
                .filter(value -> !value.isEmpty());
    }
}
