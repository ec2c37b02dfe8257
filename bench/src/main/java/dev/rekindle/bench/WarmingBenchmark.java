package dev.rekindle.bench;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Standalone;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A modelled week, and then on the real product: hits after a restart, and what warming does to live reads. */
final class WarmingBenchmark implements Benchmark {
    private static final int KNOWN = 300;
    private static final int CHURNED = 40;
    private static final Duration BLOCK = Duration.ofSeconds(5);
    private static final Question LIVE = Question.of(Star.Size.SMALL.sql);

    @Override
    public List<Figure> run(boolean quick) throws Exception {
        List<Figure> figures = new ArrayList<>(WarmingWeek.measure(quick ? List.of(101) : List.of(101, 102, 103)));
        try (Postgres postgres = Star.start();
                Standalone rekindle = Standalone.startAsShipped(postgres.url())) {
            figures.add(afterRestart(rekindle));
            figures.addAll(liveLatency(postgres, rekindle.endpoint(), quick ? 4 : 8));
        }
        return figures;
    }

    private static Figure afterRestart(Standalone rekindle) {
        Endpoint admin = rekindle.endpoint();
        admin.apply(MissesBenchmark.RESTRICTED);
        List<Endpoint> callers = List.of(admin, admin.as("clerk"));
        List<Question> known = IntStream.range(0, KNOWN)
                .mapToObj(n -> Question.of(Star.ofCustomer(n)).with("TimeZone", n % 3 == 0 ? "Asia/Tokyo" : "UTC"))
                .toList();
        IntStream.range(0, KNOWN).forEach(n -> callers.get(n % 2).awaitHit(known.get(n)));
        rekindle.program().stop();
        rekindle.program().start();
        Patience.until(
                "warming reports that it is done",
                () -> Json.read(admin.get("/v1/runs?job=warming").body())
                        .at("/runs/0/state")
                        .asText(),
                "succeeded"::equals);
        long hits = IntStream.range(0, KNOWN)
                .filter(n -> callers.get(n % 2).ask(known.get(n)).isHit())
                .count();
        return Figure.of("hits after a restart", 100.0 * hits / KNOWN, "%").atLeast(95);
    }

    /**
     * Blocks with and without warming take turns. Before each, the same results are read and then dropped by the same write. What
     * differs is the budget, which is either nothing or the default.
     */
    private static List<Figure> liveLatency(Postgres postgres, Endpoint admin, int rounds) throws IOException {
        postgres.execute("create table rates as select 0 as rate");
        List<Question> churned = IntStream.range(0, CHURNED)
                .mapToObj(n -> Question.of("select sum(price * rate) from orders, rates where shop = " + n))
                .toList();
        admin.awaitHit(LIVE);
        List<byte[]> request = List.of(LIVE.httpRequest(admin.token()));
        Samples[] waits = {new Samples(), new Samples()};
        double filled = 0;
        try (HitLoad load = new HitLoad(admin.port())) {
            load.run(request, Duration.ofSeconds(6));
            double rate = load.run(request, Duration.ofSeconds(2)) / 4;
            for (int block = 0; block < 2 * rounds; block++) {
                boolean warming = (block + 1) / 2 % 2 == 1;
                admin.apply("{kind: Source, name: shop, warming: {timePerHour: 0s}}");
                churned.forEach(admin::awaitHit);
                postgres.execute("update rates set rate = rate + 1");
                admin.awaitHit(LIVE.strict(true));
                load.paced(request, rate, BLOCK.dividedBy(10));
                double before = admin.metric("rekindle_warmings_total.*filled");
                admin.apply("{kind: Source, name: shop, warming: {timePerHour: %s}}".formatted(warming ? "15m" : "0m"));
                waits[warming ? 1 : 0].addAll(load.paced(request, rate, BLOCK));
                filled += admin.metric("rekindle_warmings_total.*filled") - before;
            }
            double without = waits[0].percentile(99);
            double with = waits[1].percentile(99);
            return List.of(
                    Figure.of("a quarter of full load", rate, "/s"),
                    Figure.of("warmed under that load", filled / rounds / BLOCK.toSeconds(), "/s")
                            .atLeast(0.1),
                    Figure.of("live p99 without warming", without, "ms"),
                    Figure.of("live p99 with warming", with, "ms"),
                    Figure.of("live p99 rises by", 100 * (with / without - 1), "%")
                            .atMost(10));
        }
    }
}
