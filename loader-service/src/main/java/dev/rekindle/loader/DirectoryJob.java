package dev.rekindle.loader;

import static java.util.Objects.requireNonNullElse;

import dev.rekindle.access.identity.DirectorySync;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.jobs.Attempt;
import dev.rekindle.catalog.jobs.Job;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Ldap;
import dev.rekindle.catalog.kinds.Provider;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Syncs each LDAP provider when its definition changes, and then at its interval. */
@Singleton
class DirectoryJob implements Job {
    private static final Duration USUAL_INTERVAL = Duration.ofMinutes(15);
    /** Someone who has left keeps their access until a sync succeeds, so it is tried for the whole of a usual interval. */
    private static final Retries RETRIES = new Retries(35, Duration.ofSeconds(30));

    private final Definitions definitions;
    private final DirectorySync sync;
    private final MeterRegistry metrics;

    DirectoryJob(Definitions definitions, MeterRegistry metrics) {
        this.definitions = definitions;
        this.sync = new DirectorySync(definitions);
        this.metrics = metrics;
    }

    @Override
    public String name() {
        return "directory-sync";
    }

    @Override
    public Retries retries() {
        return RETRIES;
    }

    @Override
    public List<Schedule> schedules() {
        List<Schedule> schedules = new ArrayList<>();
        for (Entity<Provider> provider : definitions.confirmed().all(Kinds.PROVIDER)) {
            Ldap ldap = provider.spec().ldap();
            if (ldap != null) {
                schedules.add(new Schedule(
                        provider.name(), provider.version(), requireNonNullElse(ldap.syncEvery(), USUAL_INTERVAL)));
            }
        }
        return schedules;
    }

    @Override
    public String run(Attempt attempt) {
        DirectorySync.Outcome outcome = attempt.await(sync.run(attempt.subject(), attempt::confirm)
                .whenComplete((done, failure) -> metrics.counter(
                                "rekindle.directory.syncs",
                                "provider",
                                attempt.subject(),
                                "outcome",
                                failure == null ? "synced" : "failed")
                        .increment()));
        return "Found %d users and %d groups, skipped %d, wrote %d and deleted %d."
                .formatted(outcome.users(), outcome.groups(), outcome.skipped(), outcome.written(), outcome.deleted());
    }
}
