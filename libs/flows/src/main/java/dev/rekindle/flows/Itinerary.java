package dev.rekindle.flows;

import static java.util.Objects.requireNonNull;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.catalog.kinds.LoadPlan;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.flows.plan.Graph;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a run of a plan is to do. Working it out asks the sources about the queries, and runs none. */
public final class Itinerary {
    private static final long USUAL_MILLIS = 1_000;

    final Graph graph;

    private final Map<String, Load> loads = new TreeMap<>();
    private final Map<String, Set<String>> reads = new HashMap<>();
    private final Map<String, Order.Summary> summaries;
    private final Map<String, Long> durations;
    private final long usual;

    /**
     * One load.
     *
     * @param after the flows of the plan that it waits for
     * @param summary the one of those whose table it reads in place of its source
     * @param lastMillis how long it took last time
     */
    public record Step(
            Load load,
            Set<String> after,
            @Nullable String summary,
            @Nullable Long lastMillis) {}

    /** Blocks, and refuses a cycle. */
    Itinerary(
            Surroundings surroundings,
            LoadedTables tables,
            Catalog catalog,
            LoadPlan plan,
            Predicate<String> wanted,
            Cancellation cancellation) {
        Dependencies dependencies = new Dependencies(surroundings, catalog);
        Set<String> unreachable = new HashSet<>();
        for (Load load : plan.loadsIn(catalog)) {
            if (wanted.test(load.name())) {
                loads.put(load.name(), load);
                reads.put(load.name(), new HashSet<>(readBy(load, dependencies, unreachable, cancellation)));
            }
        }
        summaries = plan.readFromSummaries()
                ? new Summaries(surroundings, catalog, loads, reads, cancellation).find()
                : Map.of();
        graph = new Graph(reads);
        durations = tables.durations();
        usual = (long)
                durations.values().stream().mapToLong(Long::longValue).average().orElse(USUAL_MILLIS);
    }

    /** What a run would do now, in the order of priority. */
    public static List<Step> dryRun(
            Surroundings surroundings, Database database, String plan, Cancellation cancellation) {
        Catalog catalog = surroundings.catalog();
        return new Itinerary(
                        surroundings,
                        new LoadedTables(database),
                        catalog,
                        PlanJob.find(catalog, plan),
                        flow -> true,
                        cancellation)
                .steps();
    }

    List<Step> steps() {
        return loads.keySet().stream()
                .sorted(graph.priority(this::cost))
                .map(flow -> new Step(
                        load(flow),
                        graph.needs(flow),
                        Optional.ofNullable(summaries.get(flow))
                                .map(Order.Summary::flow)
                                .orElse(null),
                        durations.get(load(flow).flow().into().id())))
                .toList();
    }

    long cost(String flow) {
        return durations.getOrDefault(load(flow).flow().into().id(), usual);
    }

    /** A summary that this run has not loaded may be out of date, and is not read. */
    Order order(String flow, String identity, boolean keepRowsBeforeError, Set<String> loaded) {
        Order.Summary summary = summaries.get(flow);
        return new Order(
                load(flow),
                identity,
                requireNonNull(reads.get(flow)),
                keepRowsBeforeError,
                summary != null && loaded.contains(summary.flow()) ? summary : null);
    }

    private Load load(String flow) {
        return requireNonNull(loads.get(flow));
    }

    /** A source that is down fails its own loads, and not the plan. */
    private static Set<String> readBy(
            Load load, Dependencies dependencies, Set<String> unreachable, Cancellation cancellation) {
        try {
            return unreachable.contains(load.flow().source())
                    ? dependencies.named(load)
                    : dependencies.of(load, cancellation);
        } catch (RekindleException e) {
            if (e.code() != ErrorCode.SOURCE_UNAVAILABLE) {
                throw e;
            }
            unreachable.add(load.flow().source());
            return dependencies.named(load);
        }
    }
}
