package dev.rekindle.loader;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.rekindle.access.identity.DirectorySync;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Ldap;
import dev.rekindle.catalog.kinds.Provider;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Syncs each LDAP provider at start-up, when its definition changes, and then at its interval. */
@Startup
@Singleton
class DirectorySchedule {
    private static final Logger LOG = LoggerFactory.getLogger(DirectorySchedule.class);
    private static final Duration USUAL_INTERVAL = Duration.ofMinutes(15);
    private static final Duration RETRY = Duration.ofSeconds(30);

    private final ScheduledExecutorService timer = Threads.timer("directory-schedule");
    private final DirectorySync sync;
    private final MeterRegistry metrics;

    /** The providers' versions that have a round of syncs going. Each round ends when its version is gone. */
    private Set<Round> rounds = Set.of();

    private record Round(String provider, long version, Duration interval) {}

    DirectorySchedule(Definitions definitions, MeterRegistry metrics) {
        this.sync = new DirectorySync(definitions);
        this.metrics = metrics;
        definitions.watch(this::follow);
    }

    @PreDestroy
    void close() {
        timer.shutdownNow();
    }

    private synchronized void follow(Catalog catalog) {
        Set<Round> wanted = new HashSet<>();
        for (Entity<Provider> provider : catalog.all(Kinds.PROVIDER)) {
            Ldap ldap = provider.spec().ldap();
            if (ldap != null) {
                wanted.add(new Round(
                        provider.name(), provider.version(), requireNonNullElse(ldap.syncEvery(), USUAL_INTERVAL)));
            }
        }
        Sets.difference(wanted, rounds).forEach(round -> schedule(round, Duration.ZERO));
        rounds = wanted;
    }

    private synchronized boolean isCurrent(Round round) {
        return rounds.contains(round);
    }

    private void schedule(Round round, Duration delay) {
        if (!timer.isShutdown()) {
            timer.schedule(() -> run(round), delay.toMillis(), MILLISECONDS);
        }
    }

    private void run(Round round) {
        if (!isCurrent(round)) {
            return;
        }
        completedFuture(round.provider()).thenCompose(sync::run).whenComplete((outcome, failure) -> {
            schedule(round, failure == null ? round.interval() : Comparators.min(RETRY, round.interval()));
            metrics.counter(
                            "rekindle.directory.syncs",
                            "provider",
                            round.provider(),
                            "outcome",
                            failure == null ? "synced" : "failed")
                    .increment();
            if (failure != null) {
                LOG.warn(
                        "A sync of Provider/{} failed. {}",
                        round.provider(),
                        RekindleException.of(failure).getMessage());
            } else if (outcome.written() + outcome.deleted() > 0) {
                LOG.info("Synced Provider/{}: {}.", round.provider(), outcome);
            }
        });
    }
}
