package dev.rekindle.bench;

import dev.rekindle.testkit.Overload;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Standalone;
import java.time.Duration;
import java.util.List;

/** Standalone at three times the misses that it can serve, beside what it serves when it is merely busy. */
final class OverloadBenchmark implements Benchmark {
    @Override
    public List<Figure> run(boolean quick) {
        try (Postgres postgres = Postgres.start("fsync = on");
                Standalone rekindle = Standalone.startAsShipped(postgres.url())) {
            Overload load = Overload.of(
                    rekindle.endpoint(), postgres, Duration.ofSeconds(8), Duration.ofSeconds(quick ? 20 : 120));
            load.wrong().stream().limit(5).forEach(System.err::println);
            return List.of(
                    Figure.of("baseline: what it can serve", load.capacity(), "/s"),
                    Figure.of("offered", load.offered(), "/s"),
                    Figure.of("served", load.served(), "/s"),
                    Figure.of("  beside the baseline", 100 * load.served() / load.capacity(), "%")
                            .atLeast(80),
                    Figure.of("shed with 429 or 503", (double) load.shed(), "").atLeast(1),
                    Figure.of("other failures", load.wrong().size(), "").atMost(0),
                    Figure.of("hits, of the reads of a cached result", 100 * load.hitShare(), "%")
                            .atLeast(95),
                    Figure.of("most queries at the source at once", (double) load.sourceQueries(), "")
                            .atMost(Overload.POOL),
                    Figure.of("most heap in use, with garbage", load.heap() / (1 << 20), "MiB"),
                    // It is run so as to exit when it runs out of memory.
                    Figure.of("processes still running", rekindle.program().isAlive() ? 1 : 0, "")
                            .atLeast(1));
        }
    }
}
