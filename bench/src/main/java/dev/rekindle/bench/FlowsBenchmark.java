package dev.rekindle.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rekindle.core.source.SourceUrl;
import dev.rekindle.testkit.Commands;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Scratch;
import dev.rekindle.testkit.Standalone;
import dev.rekindle.testkit.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A full load beside a bare COPY out, a small upsert beside the full load, and a plan beside its lower bound. */
final class FlowsBenchmark implements Benchmark {
    private static final int NODES = 200;
    private static final int CONCURRENCY = 8;
    private static final int ROUNDS = 3;

    @Override
    public List<Figure> run(boolean quick) {
        try (Postgres postgres = Postgres.start(
                        "fsync = on",
                        "shared_buffers = 512MB",
                        "max_wal_size = 8GB",
                        "wal_level = minimal",
                        "max_wal_senders = 0");
                Scratch secrets = Scratch.create("flows");
                Standalone rekindle = Standalone.startAsShipped(postgres.url())) {
            SourceUrl url = SourceUrl.parse(postgres.url());
            Path password = secrets.path().resolve("password");
            Unchecked.run(() -> Files.writeString(password, url.password()));
            rekindle.endpoint().apply("""
                    {kind: Source, name: shop, tracking: timer, backgroundQueries: %d}
                    ---
                    {kind: Dataset, name: lake}
                    ---
                    {kind: Target, name: mart, url: 'postgresql://app@%s', password: 'file:%s'}""".formatted(CONCURRENCY, url, password));
            List<Figure> figures =
                    new ArrayList<>(loads(postgres, rekindle.endpoint(), quick ? 2_000_000 : 20_000_000, quick));
            figures.addAll(plan(rekindle.endpoint()));
            return figures;
        }
    }

    private static List<Figure> loads(Postgres postgres, Endpoint rekindle, int rows, boolean quick) {
        postgres.execute("""
                create table orders as
                select i::bigint id, (i * 7919::bigint %% 100000)::int customer, (i %% 500)::int store,
                  (i * 31::bigint %% 1000000 / 100.0)::numeric(12, 2) amount, (array['new', 'paid', 'shipped', 'returned'])[i %% 4 + 1] status,
                  'order ' || to_hex(i * 2654435761::bigint %% 4294967296) note, date '2020-01-01' + i / 20000 as day,
                  timestamptz '2020-01-01' + i * interval '4.32 s' updated_at
                from (select generate_series(1, %d) i) s;
                create index on orders using brin (id); create index on orders (updated_at)""".formatted(rows));
        postgres.execute("vacuum (freeze, analyze) orders");
        postgres.executeAsSuperuser("checkpoint");
        rekindle.apply("""
                {kind: Flow, name: orders, source: shop, sql: 'select * from orders where updated_at >= :since', key: id, overlap: 0s,
                 parameters: {since: 'sinceLastUpdate(2000-01-01)'}, into: {dataset: lake, table: orders}, triggers: [{name: full, mode: replace}]}""");
        Samples copies = new Samples();
        Samples full = new Samples();
        for (int round = 0; round < (quick ? ROUNDS : 2); round++) {
            long start = System.nanoTime();
            Commands.run(
                    Path.of("."),
                    List.of("psql", "-X", postgres.url(), "-o", "/dev/null", "-c", "copy orders to stdout"));
            copies.add((System.nanoTime() - start) / 1e9);
            full.add(seconds(rekindle, "/v1/flows/orders/run?trigger=full", "Read " + rows + " rows"));
        }
        Samples upserts = new Samples();
        int half = rows / 2_000;
        for (int round = 0; round < ROUNDS; round++) {
            postgres.execute("""
                    update orders set status = 'changed', updated_at = now() where id > %1$d - 20 * %2$d and id <= %1$d and id %% 20 = %3$d;
                    insert into orders select %1$d + %2$d * %3$d + i, 1, 1, 1, 'new', 'late', current_date, now() from generate_series(1, %2$d) i""".formatted(rows, half, round));
            upserts.add(seconds(
                    rekindle,
                    "/v1/flows/orders/run",
                    "Read %d rows, added %1$d and removed %d".formatted(2 * half, half)));
        }
        String check = "select count(*), sum(amount), count(*) filter (where status = 'changed') from orders";
        Outcome loaded =
                rekindle.ask(Question.of(check).to("lake").strict(true)).outcome();
        if (!loaded.equals(rekindle.ask(Question.of(check)).outcome())) {
            throw new IllegalStateException("The dataset differs from its source: " + loaded);
        }
        Figure share =
                Figure.of("upsert, share of the full load", 100 * upserts.percentile(50) / full.percentile(1), "%");
        return List.of(
                Figure.of("baseline: COPY out of %,d rows, best".formatted(rows), copies.percentile(1), "s"),
                Figure.of("full load, best", full.percentile(1), "s"),
                Figure.of("full load, worst", full.percentile(100), "s"),
                Figure.of("full load, against COPY", full.percentile(1) / copies.percentile(1), "x")
                        .atMost(1.5),
                Figure.of("upsert of 0.1%, median", upserts.percentile(50), "s"),
                // Its target is for 20 million rows, since it rewrites a file however few there are.
                quick ? share : share.atMost(5));
    }

    /** Each node sleeps in the source, and reads up to three of the sixty before it. The bound counts only the sleep. */
    private static List<Figure> plan(Endpoint rekindle) {
        Random random = new Random(1);
        StringBuilder yaml = new StringBuilder(
                "{kind: LoadPlan, name: all, everything: true, exclude: Flow/orders, concurrency: %d}\n"
                        .formatted(CONCURRENCY));
        double[] paths = new double[NODES];
        double work = 0;
        for (int node = 0; node < NODES; node++) {
            double sleep = (200 + random.nextInt(1_600)) / 1e3;
            StringBuilder sql = new StringBuilder("select 1 as n from pg_sleep(" + sleep + ")");
            for (int reads = node < 20 ? 0 : random.nextInt(4); reads > 0; reads--) {
                int earlier = node - 1 - random.nextInt(Math.min(node, 60));
                sql.append(", node%d r%d".formatted(earlier, reads));
                paths[node] = Math.max(paths[node], paths[earlier]);
            }
            paths[node] += sleep;
            work += sleep;
            yaml.append(
                    "---\n{kind: Flow, name: node%d, source: shop, sql: '%s', into: {target: mart, table: node%1$d}}\n"
                            .formatted(node, sql));
        }
        rekindle.apply(yaml.toString());
        double bound = Math.max(Arrays.stream(paths).max().orElseThrow(), work / CONCURRENCY);
        double took = seconds(rekindle, "/v1/plans/all/run", "Loaded 200 of 200");
        return List.of(
                Figure.of("baseline: the plan's lower bound", bound, "s"),
                Figure.of("plan of 200 flows, first run", took, "s"),
                Figure.of("plan, over its lower bound", 100 * (took / bound - 1), "%")
                        .atMost(15));
    }

    /** From the request to the end of the run, by the repository's clock. */
    private static double seconds(Endpoint rekindle, String path, String expected) {
        JsonNode run = Json.read(rekindle.post(path).body());
        while (!run.hasNonNull("ended")) {
            Unchecked.sleep(Duration.ofMillis(250));
            run = Json.read(
                    rekindle.get("/v1/runs/" + run.required("id").asLong()).body());
        }
        if (!run.path("outcome").asText().startsWith(expected)) {
            throw new IllegalStateException("The run did not do its work: " + run);
        }
        return Duration.between(
                                Instant.parse(run.path("created").asText()),
                                Instant.parse(run.path("ended").asText()))
                        .toNanos()
                / 1e9;
    }
}
