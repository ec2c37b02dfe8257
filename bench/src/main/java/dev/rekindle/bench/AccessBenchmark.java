package dev.rekindle.bench;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Standalone;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A restricted user's hits beside the administrator's, under a large catalog, and how long that catalog takes to read. */
final class AccessBenchmark implements Benchmark {
    private static final Duration SLICE = Duration.ofMillis(250);
    private static final int CROWD = 10_000;

    /** A full run repeats it all with the repository in PostgreSQL. */
    @Override
    public List<Figure> run(boolean quick) throws IOException {
        try (Postgres source = Postgres.start("fsync = on")) {
            AccessWorkload.createTables(source);
            List<Figure> figures = new ArrayList<>(measure("H2", source, quick));
            if (!quick) {
                try (Postgres repository = Postgres.start("fsync = on")) {
                    figures.addAll(
                            measure("PostgreSQL", source, false, "--set=rekindle.repository.url=" + repository.url()));
                }
            }
            return figures;
        }
    }

    private static List<Figure> measure(String repository, Postgres source, boolean quick, String... arguments)
            throws IOException {
        List<Figure> figures = new ArrayList<>();
        try (Standalone rekindle = Standalone.startAsShipped(source.url(), arguments)) {
            Endpoint admin = rekindle.endpoint();
            long start = System.nanoTime();
            AccessWorkload.files().forEach(admin::apply);
            figures.add(Figure.of(repository + ": applying all definitions", secondsSince(start), "s"));
            start = System.nanoTime();
            List<Endpoint> everyone = admin.as(IntStream.range(0, AccessWorkload.USERS)
                    .mapToObj(AccessWorkload::user)
                    .toList());
            figures.add(Figure.of("making a token for each user", secondsSince(start), "s"));
            figures.add(Figure.of("changing one user, p50", changes(admin).percentile(50), "ms"));

            rekindle.program().stop();
            start = System.nanoTime();
            rekindle.program().start();
            List<Endpoint> crowd = everyone.subList(0, CROWD);
            crowd.get(0).awaitHit(AccessWorkload.QUESTION);
            figures.add(Figure.of("restart, until a restricted user's first hit", secondsSince(start), "s"));
            figures.add(Figure.of("restart, warming the catalog", admin.metric("rekindle_catalog_warming_seconds"), "s")
                    .atMost(5));

            admin.awaitHit(AccessWorkload.QUESTION);
            crowd.forEach(user -> user.awaitHit(AccessWorkload.QUESTION));
            figures.addAll(compare(admin, crowd, quick ? 20 : 60));
        }
        return figures;
    }

    private static Samples changes(Endpoint admin) {
        Samples millis = new Samples();
        for (int n = 0; n < 20; n++) {
            long start = System.nanoTime();
            admin.apply("{kind: User, name: changing, disabled: %s}".formatted(n % 2 == 0));
            millis.add(1e3 * secondsSince(start));
        }
        return millis;
    }

    /** Short slices in rotation, so that a change in the machine's speed falls on all alike. */
    private static List<Figure> compare(Endpoint admin, List<Endpoint> crowd, int rounds) throws IOException {
        List<List<byte[]>> loads = Stream.of(List.of(admin), crowd.subList(0, 1), crowd)
                .map(callers -> callers.stream()
                        .map(caller -> AccessWorkload.QUESTION.httpRequest(caller.token()))
                        .toList())
                .toList();
        List<Samples> rates = Stream.generate(Samples::new).limit(3).toList();
        Samples one = new Samples();
        Samples many = new Samples();
        try (HitLoad load = new HitLoad(admin.port())) {
            for (int round = -rounds; round < rounds; round++) {
                double[] rate = new double[loads.size()];
                for (int turn = 0; turn < rate.length; turn++) {
                    int which = Math.floorMod(round + turn, rate.length);
                    rate[which] = load.run(loads.get(which), SLICE);
                    if (round >= 0) {
                        rates.get(which).add(rate[which]);
                    }
                }
                if (round >= 0) {
                    one.add(100 * rate[1] / rate[0]);
                    many.add(100 * rate[2] / rate[0]);
                }
            }
        }
        return List.of(
                Figure.of("baseline: the administrator's hits", rates.get(0).percentile(50), "/s"),
                Figure.of("one restricted user's hits", rates.get(1).percentile(50), "/s"),
                Figure.of("  beside the administrator's", one.percentile(50), "%")
                        .atLeast(90),
                Figure.of(
                        "hits of 10,000 restricted users in turn", rates.get(2).percentile(50), "/s"),
                Figure.of("  beside the administrator's", many.percentile(50), "%"));
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}
