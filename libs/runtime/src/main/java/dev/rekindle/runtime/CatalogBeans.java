package dev.rekindle.runtime;

import com.google.common.base.Ticker;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.SourceSpec;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.catalog.repository.StoredDefinitions;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sources.wire.Address;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Gives this process its copy of the catalog. */
@Singleton
class CatalogBeans {
    private static final Duration MIN_LEASE = Duration.ofSeconds(1);
    private static final Duration MAX_LEASE = Duration.ofMinutes(1);

    @Produces
    @Singleton
    Database database(
            RekindleConfig config,
            @ConfigProperty(name = "service.standalone", defaultValue = "false") boolean standalone) {
        Optional<String> url = config.repository().url();
        if (url.isEmpty() && (!standalone || config.cluster().peers().isPresent())) {
            throw new ConfigurationException("Set rekindle.repository.url (REKINDLE_REPOSITORY_URL) to a PostgreSQL"
                    + " database of its own, the same for every service. Only \"rekindle serve\" without peers can"
                    + " use the embedded repository.");
        }
        try {
            return url.map(given -> postgres(given, config.repository().password()))
                    .orElseGet(
                            () -> Database.embedded(config.data().orElseThrow().resolve("repository")));
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(
                    (url.isEmpty() ? "rekindle.data: " : "rekindle.repository.url: ") + e.getMessage() + ".");
        }
    }

    void closeDatabase(@Disposes Database database) {
        database.close();
    }

    @Startup
    @Produces
    @Singleton
    StoredDefinitions definitions(
            RekindleConfig config,
            Settings settings,
            Database database,
            KafkaEvents events,
            Ticker ticker,
            MeterRegistry metrics) {
        Duration lease = config.repository().lease();
        Duration reconcileEvery = config.repository().reconcileEvery();
        if (lease.compareTo(MIN_LEASE) < 0 || lease.compareTo(MAX_LEASE) > 0) {
            throw new ConfigurationException("rekindle.repository.lease must be between 1s and 1m.");
        }
        if (reconcileEvery.toSeconds() < 1) {
            throw new ConfigurationException("rekindle.repository.reconcile-every must be at least 1s.");
        }
        List<Entity<?>> sources = new ArrayList<>();
        settings.sources().keySet().forEach(name -> sources.add(Entity.of(Kinds.SOURCE, name, new SourceSpec(null))));
        long start = System.nanoTime();
        StoredDefinitions definitions = new StoredDefinitions(
                database, sources, new StoredDefinitions.Timing(lease, reconcileEvery), events, ticker);
        metrics.gauge("rekindle.catalog.revision", definitions, of ->
                (double) of.current().revision());
        metrics.gauge("rekindle.catalog.confirmed", definitions, of -> of.isConfirmed() ? 1 : 0);
        definitions.warmed();
        double seconds = (System.nanoTime() - start) / 1e9;
        Gauge.builder("rekindle.catalog.warming.seconds", () -> seconds).register(metrics);
        return definitions;
    }

    /** Before any bean is disposed of, so that the database is still open when the lease is given up. */
    void leave(@Observes ShutdownEvent shutdown, StoredDefinitions definitions) {
        definitions.close();
    }

    private static Database postgres(String url, Optional<String> password) {
        Address address = Address.parse(url);
        if (address.url().dialect() != Dialect.POSTGRESQL) {
            throw new IllegalArgumentException("the URL must begin with postgresql://");
        }
        Map<String, String> options = new HashMap<>(address.options());
        options.put("user", address.user());
        options.put(
                "password",
                password.map(reference -> Settings.read("rekindle.repository.password", reference))
                        .orElseGet(address::password));
        return Database.postgres(address.host(), address.port(), address.database(), options);
    }
}
