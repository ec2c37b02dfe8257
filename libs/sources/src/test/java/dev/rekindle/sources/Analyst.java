package dev.rekindle.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.sources.analysis.Analyses;
import dev.rekindle.sources.wire.Address;
import dev.rekindle.sources.wire.Link;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.sql.Statement;
import dev.rekindle.testkit.Postgres;
import java.time.Duration;

/** Takes queries through the steps of a fill, short of running them. */
final class Analyst implements AutoCloseable {
    private final SourceSettings settings;
    private final Session session;
    private final Analyses analyses = new Analyses(null);

    Analyst(Postgres postgres) {
        this(postgres, NeverStore.NOTHING);
    }

    Analyst(Postgres postgres, NeverStore neverStore) {
        settings = settingsFor(postgres, neverStore);
        session = Session.open(settings.address(), "analyst");
    }

    static SourceSettings settingsFor(Postgres postgres, NeverStore neverStore) {
        Address address = Address.parse(postgres.url());
        Duration ample = Duration.ofSeconds(30);
        return new SourceSettings(
                "shop",
                address,
                address,
                ample,
                ample,
                1 << 20,
                new SourceSettings.Pool(1, ample, ample, 1, 1),
                neverStore);
    }

    Cacheability cacheability(Query query) {
        PostgresExecution execution = new PostgresExecution(
                session,
                query,
                analyses,
                new LargeRows(settings.maxRowSize(), Duration.ZERO),
                settings,
                new Courtesy(session, new LockWatch(new Link("unused"), Runnable::run), new Cancellation()));
        try {
            execution.prepare(null);
            return execution.cacheability();
        } finally {
            execution.cleanUp();
        }
    }

    boolean remembers(Query query) {
        return analyses.known(Statement.parse(query.sql()), query).isPresent();
    }

    Footprint footprint(Query query) {
        Cacheability cacheability = cacheability(query);
        assertThat(cacheability).as(query.sql()).isInstanceOf(Cacheability.Cacheable.class);
        return ((Cacheability.Cacheable) cacheability).footprint();
    }

    @Override
    public void close() {
        session.close();
    }
}
