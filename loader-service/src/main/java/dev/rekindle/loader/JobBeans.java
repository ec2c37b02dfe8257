package dev.rekindle.loader;

import static java.util.Objects.requireNonNullElse;

import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.jobs.Job;
import dev.rekindle.catalog.jobs.Worker;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.event.Event;
import dev.rekindle.runtime.Redaction;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.All;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes this process a worker for every bean that is a {@link Job}. */
@Singleton
class JobBeans {
    private static final Logger LOG = LoggerFactory.getLogger(JobBeans.class);
    private static final int SLOTS = 4;
    private static final Duration LEASE = Duration.ofSeconds(10);

    @Startup
    @Produces
    @Singleton
    Worker worker(Database database, Definitions definitions, @All List<Job> jobs, MeterRegistry metrics) {
        // On Kubernetes the host's name is the pod's.
        String name = requireNonNullElse(System.getenv("HOSTNAME"), "loader") + "/"
                + UUID.randomUUID().toString().substring(0, 8);
        Worker worker = new Worker(database, jobs, new Worker.Options(name, SLOTS, LEASE), (run, failure) -> {
            metrics.counter("rekindle.job.failures", "job", run.job()).increment();
            log("Run %d of %s".formatted(run.id(), run.job()), failure);
        });
        definitions.watch(catalog -> worker.wake());
        metrics.gauge("rekindle.jobs.running", worker, Worker::running);
        metrics.gauge("rekindle.workers", worker, Worker::workers);
        return worker;
    }

    /** A message about a query or its rows may quote them, so it is left to the run's history. */
    static void log(String work, RekindleException failure) {
        if (failure.code() == ErrorCode.INTERNAL) {
            LOG.error("{} failed.", work, Redaction.withoutMessages(failure));
        } else {
            boolean mayQuote = failure.code() == ErrorCode.BAD_DATA || failure.code() == ErrorCode.QUERY_REJECTED;
            LOG.warn("{} failed. {}", work, mayQuote ? "Its history says why." : failure.getMessage());
        }
    }

    void wake(@Observes Event.RunWaiting waiting, Worker worker) {
        worker.wake();
    }

    /** While the repository is still open. */
    void leave(@Observes ShutdownEvent shutdown, Worker worker) {
        worker.close();
    }
}
