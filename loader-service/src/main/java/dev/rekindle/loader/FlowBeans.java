package dev.rekindle.loader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.catalog.jobs.Job;
import dev.rekindle.catalog.jobs.Runs;
import dev.rekindle.catalog.jobs.Worker;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.flows.ChangeTriggers;
import dev.rekindle.flows.FlowJob;
import dev.rekindle.flows.PlanJob;
import dev.rekindle.runtime.FlowHome;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.runtime.Redaction;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs flows and load plans here, and watches for the changes that trigger them. */
@Singleton
class FlowBeans {
    private static final Logger LOG = LoggerFactory.getLogger(FlowBeans.class);
    private static final Duration TICK = Duration.ofMillis(200);

    private final ScheduledExecutorService timer = Threads.timer("flow-triggers");

    @Produces
    @Singleton
    Job flows(FlowHome home, Database database) {
        return new FlowJob(home, database);
    }

    @Produces
    @Singleton
    Job plans(FlowHome home, Database database, MeterRegistry metrics) {
        return new PlanJob(home, database, (flow, failure) -> {
            metrics.counter("rekindle.job.failures", "job", FlowJob.NAME).increment();
            JobBeans.log("The load of " + flow, failure);
        });
    }

    void watch(
            @Observes StartupEvent startup,
            FlowHome home,
            QueryNode node,
            Worker worker,
            Database database,
            Ticker ticker) {
        Runs runs = new Runs(database);
        ChangeTriggers triggers = new ChangeTriggers(
                home,
                new ChangeTriggers.Host() {
                    @Override
                    public Optional<Ledger> ledger(String source) {
                        return node.ledger(source);
                    }

                    @Override
                    public boolean isFirstFor(String subject) {
                        return worker.isFirstFor(subject);
                    }

                    @Override
                    public void request(String subject) {
                        runs.request(FlowJob.NAME, subject, "change");
                        worker.wake();
                    }
                },
                ticker);
        timer.scheduleWithFixedDelay(() -> tick(triggers), TICK.toMillis(), TICK.toMillis(), MILLISECONDS);
    }

    void stop(@Observes ShutdownEvent shutdown) {
        timer.shutdownNow();
    }

    private static void tick(ChangeTriggers triggers) {
        try {
            triggers.tick();
        } catch (RekindleException unavailable) {
            LOG.debug("Change triggers must wait: {}", unavailable.code().label());
        } catch (RuntimeException e) {
            LOG.error("Failed to watch for the changes that trigger flows.", Redaction.withoutMessages(e));
        }
    }
}
