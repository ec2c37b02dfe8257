package dev.rekindle.flows;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.jobs.Attempt;
import dev.rekindle.catalog.jobs.Job;
import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.catalog.jobs.Runs;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.LoadPlan;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.flows.LoadRecord.State;
import dev.rekindle.flows.plan.Scheduler;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs a load plan. A run's subject is the plan's name, with {@code #} and an earlier run's id if it retries that one. */
public final class PlanJob implements Job {
    public static final String NAME = "load-plan";

    private static final Index<List<Schedule>> SCHEDULES = new Index<>(PlanJob::schedulesIn, Kinds.LOAD_PLAN);
    private static final Splitter SUBJECT = Splitter.on('#');

    private final Surroundings surroundings;
    private final Loader loader;
    private final Runs runs;
    private final BiConsumer<String, RekindleException> onFailure;

    /** {@code onFailure} hears of each flow that fails. */
    public PlanJob(Surroundings surroundings, Database database, BiConsumer<String, RekindleException> onFailure) {
        this.surroundings = surroundings;
        this.loader = new Loader(surroundings, database);
        this.runs = new Runs(database);
        this.onFailure = onFailure;
    }

    public static LoadPlan find(Catalog catalog, String name) {
        return catalog.find(Kinds.LOAD_PLAN, name)
                .orElseThrow(() -> FlowJob.missing("load plan", name))
                .spec();
    }

    /** The subject of a run that makes those of this one's loads that did not succeed. */
    public static String retrying(Run run) {
        if (!run.job().equals(NAME) || (run.state() != Run.State.FAILED && run.state() != Run.State.CANCELLED)) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST,
                    "Only a load plan's run that has failed or been cancelled can be retried.");
        }
        return SUBJECT.splitToList(run.subject()).get(0) + "#" + run.id();
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Retries retries() {
        return FlowJob.RETRIES;
    }

    @Override
    public List<Schedule> schedules() {
        return surroundings.catalog().get(SCHEDULES);
    }

    @Override
    public String run(Attempt attempt) {
        Catalog catalog = surroundings.catalog();
        LoadPlan plan = find(catalog, SUBJECT.splitToList(attempt.subject()).get(0));
        Run first = attempt.run();
        Predicate<String> wanted = flow -> true;
        for (Optional<Run> earlier = retriedBy(first); earlier.isPresent(); earlier = retriedBy(first)) {
            first = earlier.get();
            Map<String, State> states = loader.history.statesIn(first.id());
            // One that ended before it had listed its loads left them all undone.
            wanted = wanted.and(
                    flow -> states.isEmpty() || states.getOrDefault(flow, State.SUCCEEDED) != State.SUCCEEDED);
        }
        Itinerary itinerary = new Itinerary(surroundings, loader.tables, catalog, plan, wanted, attempt.cancellation());
        List<Itinerary.Step> steps = itinerary.steps();
        loader.history.expect(attempt, Lists.transform(steps, Itinerary.Step::load));
        Set<String> failed = Scheduler.run(
                itinerary.graph,
                new Scheduler.Options(plan.concurrencyLevel(), plan.continueAfterFailedDependency(), itinerary::cost),
                new Loading(attempt, plan, itinerary, Loader.identityOf(first), steps.size()),
                attempt.cancellation());
        attempt.record(new Run.Progress(steps.size(), steps.size()), "");
        String outcome = "Loaded %d of %d flows.".formatted(steps.size() - failed.size(), steps.size());
        if (!failed.isEmpty()) {
            throw new RekindleException(
                    ErrorCode.QUERY_REJECTED,
                    outcome + " These failed or were skipped: " + String.join(", ", failed) + ".");
        }
        return outcome;
    }

    private Optional<Run> retriedBy(Run run) {
        return SUBJECT.splitToStream(run.subject()).skip(1).findFirst().map(id -> runs.get(Long.parseLong(id)));
    }

    private static List<Schedule> schedulesIn(Catalog catalog) {
        return catalog.all(Kinds.LOAD_PLAN).stream()
                .flatMap(plan -> FlowJob.schedule(
                        plan.name(),
                        plan.spec().every(),
                        plan.spec().cron(),
                        ZoneId.of(requireNonNullElse(plan.spec().zone(), "UTC")))
                        .stream())
                .toList();
    }

    /** One attempt's loads. Those that an earlier attempt made are not made again. */
    private final class Loading implements Scheduler.Work {
        private static final long PROGRESS_EVERY = 1_000_000_000;

        private final Attempt attempt;
        private final LoadPlan plan;
        private final Itinerary itinerary;
        private final String identity;
        private final int total;
        private final Set<String> loadedEarlier;
        private final Set<String> loaded = ConcurrentHashMap.newKeySet();
        private long reportedAt = System.nanoTime() - PROGRESS_EVERY;

        Loading(Attempt attempt, LoadPlan plan, Itinerary itinerary, String identity, int total) {
            this.attempt = attempt;
            this.plan = plan;
            this.itinerary = itinerary;
            this.identity = identity;
            this.total = total;
            loadedEarlier = Set.copyOf(
                    Maps.filterValues(loader.history.statesIn(attempt.run().id()), State.SUCCEEDED::equals)
                            .keySet());
        }

        @Override
        public boolean load(String flow) {
            try {
                Supplier<Order> order = () -> itinerary.order(flow, identity, plan.keepRowsBeforeError(), loaded);
                if (!isDone(flow)
                        && loader.load(itinerary.load(flow), order, attempt).state() == State.SUCCEEDED) {
                    loaded.add(flow);
                }
            } catch (RekindleException failure) {
                attempt.cancellation().throwIfCancelled();
                if (failure.code() == ErrorCode.REPOSITORY_UNAVAILABLE) {
                    throw failure;
                }
                onFailure.accept(flow, failure);
            }
            return isDone(flow);
        }

        @Override
        public void skip(String flow, String failedDependency) {
            if (!isDone(flow)) {
                loader.history.end(
                        attempt.run(),
                        flow,
                        LoadHistory.Ending.without(
                                State.SKIPPED, "It depends on %s, which was not loaded.".formatted(failedDependency)));
            }
        }

        @Override
        public void progress(int ended) {
            if (System.nanoTime() - reportedAt >= PROGRESS_EVERY) {
                attempt.record(new Run.Progress(ended, total), "");
                reportedAt = System.nanoTime();
            }
        }

        private boolean isDone(String flow) {
            return loadedEarlier.contains(flow) || loaded.contains(flow);
        }
    }
}
