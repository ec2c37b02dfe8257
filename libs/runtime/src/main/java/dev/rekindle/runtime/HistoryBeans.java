package dev.rekindle.runtime;

import dev.rekindle.access.Replay;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.history.History;
import dev.rekindle.catalog.repository.Database;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Gives this process the query history. */
@Singleton
class HistoryBeans {
    private static final long MIN_SIZE = 1 << 20;

    @Startup
    @Produces
    @Singleton
    History history(RekindleConfig config, Database database, DefinedSources sources) {
        History.Limits limits = new History.Limits(
                config.history().retention(), config.history().size().asLongValue());
        if (limits.retention().toSeconds() < 1) {
            throw new ConfigurationException("rekindle.history.retention must be at least 1s.");
        }
        if (limits.bytes() < MIN_SIZE) {
            throw new ConfigurationException("rekindle.history.size must be at least 1M.");
        }
        return new History(database, limits, name -> sources.confirmed(name).map(SourceDefinition::edition));
    }

    @Produces
    @Singleton
    Replay replay(Definitions definitions, History history) {
        return new Replay(definitions::confirmed, history::claimsOf);
    }
}
