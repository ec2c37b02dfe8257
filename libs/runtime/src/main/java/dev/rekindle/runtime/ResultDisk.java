package dev.rekindle.runtime;

import dev.rekindle.engine.DiskTier;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** The disk tier, if one is configured and this process serves results. */
@Singleton
class ResultDisk {
    private static final long MIN_SIZE = 1 << 20;

    private final @Nullable DiskTier tier;

    ResultDisk(
            RekindleConfig config,
            MeterRegistry metrics,
            @ConfigProperty(name = "service.stores-results", defaultValue = "false") boolean storesResults) {
        Path path = config.results().diskPath().orElse(null);
        long size = config.results().diskSize().asLongValue();
        if (size < MIN_SIZE) {
            throw new ConfigurationException("rekindle.results.disk-size must be at least 1M.");
        }
        try {
            this.tier = path == null || !storesResults ? null : new DiskTier(path, size);
        } catch (IOException e) {
            throw new ConfigurationException("rekindle.results.disk-path cannot be used: " + e + ".");
        }
        if (tier != null) {
            metrics.gauge("rekindle.results.disk.bytes", tier, DiskTier::bytes);
            metrics.more().counter("rekindle.results.disk.failures", Tags.empty(), tier, DiskTier::failures);
        }
    }

    @Nullable
    DiskTier tier() {
        return tier;
    }

    @PreDestroy
    void close() throws IOException {
        if (tier != null) {
            tier.close();
        }
    }
}
