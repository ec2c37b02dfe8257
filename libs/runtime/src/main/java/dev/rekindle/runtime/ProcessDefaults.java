package dev.rekindle.runtime;

import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.PropertiesConfigSource;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Defaults that depend on the machine or on other settings. */
public final class ProcessDefaults implements ConfigSourceFactory {
    /** Above the libraries' defaults, and below anything that an operator sets. */
    private static final int ORDINAL = 200;

    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
        ConfigValue collector = context.getValue("quarkus.otel.exporter.otlp.endpoint");
        boolean tracing = collector != null && collector.getValue() != null && collector.getSourceOrdinal() > ORDINAL;
        Map<String, String> settings = Map.of(
                "quarkus.otel.sdk.disabled",
                Boolean.toString(!tracing),
                // However many hits there are, one core is left for heartbeats, fills and the garbage collector.
                "quarkus.vertx.event-loops-pool-size",
                Integer.toString(Math.max(1, Runtime.getRuntime().availableProcessors() - 1)));
        return List.of(new PropertiesConfigSource(settings, "Process defaults", ORDINAL));
    }
}
