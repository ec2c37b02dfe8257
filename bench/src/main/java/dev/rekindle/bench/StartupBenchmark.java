package dev.rekindle.bench;

import dev.rekindle.testkit.Broker;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Standalone;
import dev.rekindle.testkit.Unchecked;
import java.time.Duration;
import java.util.List;

/** Standalone from a new data directory, beside the Kafka broker that it contains. The worst of a few runs counts. */
final class StartupBenchmark implements Benchmark {
    @Override
    public List<Figure> run(boolean quick) {
        Duration idle = Duration.ofSeconds(quick ? 10 : 30);
        Samples ready = new Samples();
        Samples firstHit = new Samples();
        Samples resident = new Samples();
        try (Postgres postgres = Postgres.start("fsync = on")) {
            postgres.execute("CREATE TABLE orders AS SELECT 1 AS id");
            for (int run = 0; run < (quick ? 1 : 3); run++) {
                long start = System.nanoTime();
                try (Standalone rekindle = Standalone.startAsShipped(postgres.url())) {
                    ready.add(secondsSince(start));
                    rekindle.endpoint().awaitHit(Question.of("SELECT count(*) FROM orders"));
                    firstHit.add(secondsSince(start));
                    resident.add(megabytesAfter(idle, rekindle.program()));
                }
            }
        }
        long start = System.nanoTime();
        try (Broker broker = Broker.start()) {
            return List.of(
                    Figure.of("baseline: a Kafka broker alone, ready", secondsSince(start), "s"),
                    Figure.of(
                            "baseline: a Kafka broker alone, idle memory",
                            megabytesAfter(idle, broker.program()),
                            "MB"),
                    Figure.of("standalone, ready", ready.percentile(100), "s").atMost(10),
                    Figure.of("standalone, first hit", firstHit.percentile(100), "s"),
                    Figure.of("standalone, idle memory", resident.percentile(100), "MB")
                            .atMost(600));
        }
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    private static double megabytesAfter(Duration idle, Program program) {
        Unchecked.sleep(idle);
        return program.residentBytes() / 1e6;
    }
}
