package dev.rekindle.bench;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Standalone;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How long changes take, and how long a large catalog takes to apply and to warm, on either repository. */
final class CatalogBenchmark implements Benchmark {
    private static final int USERS = 100_000;
    private static final int BATCH = 10_000;

    @Override
    public List<Figure> run(boolean quick) throws Exception {
        List<Figure> figures = new ArrayList<>();
        try (Postgres source = Postgres.start();
                Postgres repository = Postgres.start("fsync = on")) {
            source.execute("CREATE TABLE sales (region int)");
            figures.addAll(measure("H2", source, quick));
            figures.addAll(measure("PostgreSQL", source, quick, "--set=rekindle.repository.url=" + repository.url()));
        }
        return figures;
    }

    private static List<Figure> measure(String name, Postgres source, boolean quick, String... arguments)
            throws IOException, InterruptedException {
        try (Standalone rekindle = Standalone.start(source.url(), Map.of("REKINDLE_JAVA_OPTS", ""), arguments)) {
            Endpoint admin = rekindle.endpoint();
            Samples small = changes(admin, quick ? 50 : 500);
            long start = System.nanoTime();
            fill(admin);
            double filled = (System.nanoTime() - start) / 1e9;
            Samples large = changes(admin, quick ? 20 : 200);
            rekindle.program().stop();
            rekindle.program().start();
            return List.of(
                    Figure.of(name + ": a change, p50", small.percentile(50), "ms"),
                    Figure.of(name + ": applying the large catalog", filled, "s"),
                    Figure.of(name + ": a change to the large catalog, p50", large.percentile(50), "ms"),
                    Figure.of(
                                    name + ": warming the large catalog",
                                    admin.metric("rekindle_catalog_warming_seconds"),
                                    "s")
                            .atMost(5));
        }
    }

    private static Samples changes(Endpoint admin, int count) {
        Samples millis = new Samples();
        for (int n = 0; n < count; n++) {
            long start = System.nanoTime();
            admin.apply("{kind: User, name: changing, disabled: %s}".formatted(n % 2 == 0));
            millis.add((System.nanoTime() - start) / 1e6);
        }
        return millis;
    }

    private static void fill(Endpoint admin) throws IOException, InterruptedException {
        admin.apply(documents(0, 1_000, "{kind: Group, name: g%1$d}"));
        admin.apply(
                documents(
                        0,
                        1_000,
                        "{kind: Rule, name: r%1$d, source: shop, table: public.sales, to: {groups: g%1$d}, filter: region = %1$d}"));
        admin.apply(documents(0, 10_000, "{kind: Folder, name: f%1$d}"));
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
        for (int from = 0; from < USERS; from += BATCH) {
            admin.apply(documents(from, BATCH, "{kind: User, name: u%1$d, groups: g%2$d, attributes: {region: %2$d}}"));
            List<String> users =
                    IntStream.range(from, from + BATCH).mapToObj(n -> "u" + n).toList();
            HttpResponse<String> issued = http.send(
                    HttpRequest.newBuilder(URI.create(admin.url() + "/v1/tokens"))
                            .header("Authorization", "Bearer " + admin.token())
                            .POST(HttpRequest.BodyPublishers.ofString(Json.write(Map.of("users", users))))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            if (issued.statusCode() >= 300) {
                throw new IOException(issued.body());
            }
        }
    }

    private static String documents(int from, int count, String template) {
        return IntStream.range(from, from + count)
                .mapToObj(n -> template.formatted(n, n % 1_000))
                .collect(Collectors.joining("\n---\n"));
    }
}
