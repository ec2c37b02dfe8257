package dev.rekindle.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Standalone;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How fast the matcher takes row changes, beside trying every footprint; and a huge transaction in a small heap. */
final class MatchingBenchmark implements Benchmark {
    private static final int MONTHS = 12;
    private static final Duration LOAD_PATIENCE = Duration.ofMinutes(15);
    private static final String SALES = """
            CREATE TABLE sales (id bigint, store_id int, sold_on date, amount numeric);
            INSERT INTO sales SELECT n, n % 1000, date '2025-01-01' + n % 365, n % 97 FROM generate_series(1, 10000) n""";

    private record Rates(double indexed, double baseline) {}

    @Override
    public List<Figure> run(boolean quick) throws IOException, InterruptedException {
        Rates few = rates(1_000, quick);
        Rates many = rates(100_000, quick);
        List<Figure> figures = new ArrayList<>(List.of(
                Figure.of("baseline: no index, 1,000 results", few.baseline() / 1e3, "k/s"),
                Figure.of("baseline: no index, 100,000 results", many.baseline() / 1e3, "k/s"),
                Figure.of("row changes, 1,000 results", few.indexed() / 1e3, "k/s"),
                Figure.of("row changes, 100,000 results", many.indexed() / 1e3, "k/s")
                        .atLeast(200),
                Figure.of("rate at 100,000 against that at 1,000", 100 * many.indexed() / few.indexed(), "%")
                        .atLeast(50)));
        figures.addAll(nightlyLoad(quick ? 1_000_000 : 10_000_000));
        return figures;
    }

    /** In a JVM of its own, with the heap, the collector and the compiler that {@code rekindle serve} has. */
    private static Rates rates(int results, boolean quick) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms64m",
                        "-Xmx1g",
                        "-XX:+UseG1GC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        MatcherRate.class.getName(),
                        Integer.toString(results),
                        quick ? "4" : "10")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<String> lines = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();
        if (process.waitFor() != 0) {
            throw new IllegalStateException("The matcher's run failed.");
        }
        return new Rates(Double.parseDouble(lines.get(0)), Double.parseDouble(lines.get(1)));
    }

    /** The report on one invoice makes {@code id} a watched column, so that no two rows of the load are alike. */
    private static List<Figure> nightlyLoad(int rows) {
        List<Question> older = new ArrayList<>(IntStream.rangeClosed(1, MONTHS)
                .mapToObj(month -> Question.of("""
                        SELECT sum(amount) FROM sales WHERE store_id < 500
                        AND sold_on >= date '2025-%1$02d-01' AND sold_on < date '2025-%1$02d-01' + interval '1 month'
                        """.formatted(month)))
                .toList());
        older.add(Question.of("SELECT sum(amount) FROM sales WHERE id = 7"));
        Question yesterday = Question.of("SELECT count(*) FROM sales WHERE sold_on = '2026-01-01'");
        Map<String, String> environment = Map.of("REKINDLE_JAVA_OPTS", "-Xmx512m", "REKINDLE_WARMING_ENABLED", "false");
        try (Postgres postgres = Postgres.start("fsync = on")) {
            postgres.execute(SALES);
            try (Standalone rekindle = Standalone.start(postgres.url(), environment)) {
                Endpoint node = rekindle.endpoint();
                older.forEach(node::awaitHit);
                node.awaitHit(yesterday);
                long start = System.nanoTime();
                postgres.execute("""
                        INSERT INTO sales SELECT 10000 + n, n %% 1000, '2026-01-01', n %% 97
                        FROM generate_series(1, %d) n""".formatted(rows));
                long committed = System.nanoTime();
                while (node.metric("rekindle_verdicts_total.*outdated") == 0
                        && node.metric("rekindle_epochs_total") == 1
                        && System.nanoTime() - committed < LOAD_PATIENCE.toNanos()) {
                    Unchecked.sleep(Duration.ofMillis(100));
                }
                long matched = System.nanoTime();
                Answer counted = node.awaitHit(yesterday.strict(true));
                if (!counted.outcome().equals(new Outcome.Rows("[[" + rows + "]]"))) {
                    throw new IllegalStateException("Yesterday's count is wrong: " + counted.outcome());
                }
                long kept = older.stream().map(node::ask).filter(Answer::isHit).count();
                return List.of(
                        Figure.of("one transaction, through a 512 MB heap", rows / 1e6, "M"),
                        Figure.of("baseline: writing it", (committed - start) / 1e9, "s"),
                        Figure.of("from its commit until it is matched", (matched - committed) / 1e9, "s"),
                        Figure.of("older results kept", 100.0 * kept / older.size(), "%")
                                .atLeast(100));
            }
        }
    }
}
