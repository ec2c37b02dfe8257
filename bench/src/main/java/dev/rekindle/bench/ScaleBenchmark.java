package dev.rekindle.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Maps;
import com.google.common.math.PairedStatsAccumulator;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Fleet;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * What each added cache node costs the parts that all nodes share. The nodes run on one machine's cores, so their
 * throughput would say nothing. Instead each gets the same light load, and every process's CPU time is read.
 */
final class ScaleBenchmark implements Benchmark {
    private static final int NODES = 5;
    private static final int FAR = 50;
    private static final int HOT = 20;
    private static final int HITS_PER_SECOND = 100;
    private static final int MISSES_PER_SECOND = 5;
    private static final int WRITES_PER_SECOND = 5;

    private final AtomicInteger asked = new AtomicInteger();
    private final ScheduledExecutorService callers = Executors.newScheduledThreadPool(4 * NODES);
    private final LongAdder failures = new LongAdder();

    @Override
    public List<Figure> run(boolean quick) {
        Duration time = Duration.ofSeconds(quick ? 10 : 40);
        Map<String, double[]> costs = new LinkedHashMap<>();
        try (Fleet fleet = Fleet.start(1, 1, 1)) {
            Postgres source = fleet.source();
            source.execute("""
                    create table sales (id int primary key, amount int);
                    insert into sales select id, 0 from generate_series(0, 99999) id""");
            Connection writer = source.connect();
            every(
                    WRITES_PER_SECOND,
                    () -> Sql.execute(writer, "update sales set amount = amount + 1 where id = " + hot()));
            for (int nodes = 1; nodes <= NODES; nodes++) {
                load(
                        nodes == 1
                                ? fleet.endpoints().get(0)
                                : fleet.addCacheNode().endpoint());
                fleet.gather();
                Unchecked.sleep(time.dividedBy(nodes == 1 ? 1 : 2));
                int column = nodes - 1;
                measure(fleet, time)
                        .forEach((name, cost) ->
                                costs.computeIfAbsent(name, unused -> new double[NODES])[column] = cost);
            }
            callers.shutdownNow();
            Unchecked.run(writer::close);
            List<Figure> figures = new ArrayList<>();
            figures.add(Figure.of("failed reads", (double) failures.sum(), "").atMost(0));
            costs.forEach((name, measured) -> figures.addAll(fitted(name, measured)));
            return figures;
        }
    }

    private void load(Endpoint node) {
        every(HITS_PER_SECOND, () -> ask(node, hot()));
        every(MISSES_PER_SECOND, () -> ask(node, HOT + asked.incrementAndGet()));
    }

    private void ask(Endpoint node, int id) {
        if (!(node.ask(Question.of("select amount from sales where id = " + id)).outcome() instanceof Outcome.Rows)) {
            failures.increment();
        }
    }

    private void every(int perSecond, Unchecked.Action step) {
        callers.scheduleAtFixedRate(() -> Unchecked.run(step), 0, 1_000 / perSecond, MILLISECONDS);
    }

    private static int hot() {
        return ThreadLocalRandom.current().nextInt(HOT);
    }

    private static Map<String, Double> measure(Fleet fleet, Duration time) {
        Map<String, Supplier<Duration>> clocks = new LinkedHashMap<>();
        clocks.put(
                "the first cache node", fleet.members(Fleet.Role.CACHE).get(0).program()::cpuTime);
        clocks.put("invalidator", fleet.members(Fleet.Role.INVALIDATION).get(0).program()::cpuTime);
        clocks.put("loader", fleet.members(Fleet.Role.LOADER).get(0).program()::cpuTime);
        clocks.put("Kafka", fleet.broker().program()::cpuTime);
        clocks.put("source", fleet.source()::cpuTime);
        clocks.put("repository", fleet.repository()::cpuTime);
        Map<String, Duration> before = Map.copyOf(Maps.transformValues(clocks, Supplier::get));
        long start = System.nanoTime();
        Unchecked.sleep(time);
        double elapsed = (double) (System.nanoTime() - start);
        Map<String, Double> costs = new LinkedHashMap<>();
        clocks.forEach((name, clock) -> costs.put(
                name + ", % of a core",
                100 * clock.get().minus(before.get(name)).toNanos() / elapsed));
        String connections = "select count(*) from pg_stat_activity where application_name like 'rekindle%'";
        costs.put("connections to the source", (double) fleet.source().number(connections));
        costs.put("connections to the repository", (double) fleet.repository().number(connections));
        return costs;
    }

    /** With the least-squares line through the measurements. */
    private static List<Figure> fitted(String name, double[] measured) {
        List<Figure> figures = new ArrayList<>();
        PairedStatsAccumulator points = new PairedStatsAccumulator();
        for (int nodes = 1; nodes <= NODES; nodes++) {
            points.add(nodes, measured[nodes - 1]);
            figures.add(Figure.of(nodes == 1 ? name + ": 1 node" : "  " + nodes + " nodes", measured[nodes - 1], ""));
        }
        figures.add(Figure.of("  for each added node", points.leastSquaresFit().slope(), ""));
        figures.add(
                Figure.of("  extrapolated to " + FAR, points.leastSquaresFit().transform(FAR), ""));
        return figures;
    }
}
