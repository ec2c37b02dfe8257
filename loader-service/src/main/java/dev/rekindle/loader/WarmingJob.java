package dev.rekindle.loader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.history.History;
import dev.rekindle.catalog.jobs.Attempt;
import dev.rekindle.catalog.jobs.Job;
import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.SourceSpec;
import dev.rekindle.catalog.kinds.WarmingSpec;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.runtime.DefinedSources;
import dev.rekindle.runtime.RekindleConfig;
import dev.rekindle.runtime.SourceDefinition;
import dev.rekindle.warming.Outcome;
import dev.rekindle.warming.Pass;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Warms all of a source's known queries, within its budget. A later attempt finds what an earlier one filled. */
@Singleton
class WarmingJob implements Job {
    private static final Retries RETRIES = new Retries(200, Duration.ofMinutes(5));
    private static final Duration REPORT_EVERY = Duration.ofMillis(250);

    /** After this long with nothing to do, the run frees its place among the loader's jobs until its next attempt. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Definitions definitions;
    private final DefinedSources sources;
    private final boolean enabled;

    /** Not the service itself, which needs the worker that needs this. */
    private final Provider<LoaderService> loader;

    WarmingJob(RekindleConfig config, Definitions definitions, DefinedSources sources, Provider<LoaderService> loader) {
        this.enabled = config.warming().enabled();
        this.definitions = definitions;
        this.sources = sources;
        this.loader = loader;
    }

    @Override
    public String name() {
        return History.WARMING_JOB;
    }

    @Override
    public Retries retries() {
        return RETRIES;
    }

    @Override
    public List<Job.Schedule> schedules() {
        List<Job.Schedule> schedules = new ArrayList<>();
        for (Entity<SourceSpec> source :
                enabled ? definitions.confirmed().all(Kinds.SOURCE) : List.<Entity<SourceSpec>>of()) {
            WarmingSpec spec = source.spec().warming();
            if (spec != null && spec.isScheduled()) {
                schedules.add(
                        new Job.Schedule(source.name(), (spec.every() + " " + spec.at()).hashCode(), spec::nextAfter));
            }
        }
        return schedules;
    }

    @Override
    public String run(Attempt attempt) {
        String source = attempt.subject();
        SourceDefinition definition = sources.confirmed(source)
                .orElseThrow(
                        () -> new RekindleException(ErrorCode.UNKNOWN_SOURCE, "There is no such source any more."));
        if (!enabled || definition.off()) {
            return "Warming is switched off.";
        }
        Warmer warmer = loader.get()
                .warmerOf(source)
                .orElseThrow(() -> new RekindleException(
                        ErrorCode.SOURCE_UNAVAILABLE, "The loader has yet to take up the source."));
        warmer.recall();
        Cancellation cancellation = new Cancellation();
        attempt.cancellation().onCancel(reason -> cancellation.cancel());
        try {
            Pass pass = warmer.pass(cancellation);
            follow(attempt, warmer, pass);
            int filled = pass.count(Outcome.Kind.FILLED);
            int cached = pass.count(Outcome.Kind.CACHED);
            int refused = pass.count(Outcome.Kind.REFUSED);
            int uncacheable = pass.count(Outcome.Kind.UNCACHEABLE);
            return "Filled %d of %d results. Already cached: %d. No longer allowed: %d. Not cacheable: %d. Failed: %d."
                    .formatted(
                            filled,
                            pass.total(),
                            cached,
                            refused,
                            uncacheable,
                            pass.total() - filled - cached - refused - uncacheable);
        } finally {
            cancellation.cancel();
        }
    }

    private static void follow(Attempt attempt, Warmer warmer, Pass pass) {
        Stopwatch stalled = Stopwatch.createStarted();
        for (int reported = -1; reported < pass.total(); ) {
            attempt.await(pass.finished().copy().completeOnTimeout(null, REPORT_EVERY.toMillis(), MILLISECONDS));
            int done = pass.done();
            if (done > reported || !warmer.isIdle()) {
                stalled.reset().start();
            }
            if (done > reported) {
                attempt.record(new Run.Progress(done, pass.total()), "");
                reported = done;
            } else if (warmer.isStopped()) {
                throw new RekindleException(ErrorCode.SOURCE_UNAVAILABLE, "The source was purged or redefined.");
            } else if (stalled.elapsed().compareTo(PATIENCE) > 0) {
                throw new RekindleException(
                        ErrorCode.SOURCE_BUSY,
                        warmer.mayWork()
                                ? "The source's budget is spent, or it is failing."
                                : "The source is not being cached, or is in its quiet hours.");
            }
        }
    }
}
