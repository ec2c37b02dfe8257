package dev.rekindle.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import dev.rekindle.core.Labels;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Repository;
import dev.rekindle.testkit.Scratch;
import dev.rekindle.testkit.Standalone;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * {@code rekindle history import} of a 1 GB log into standalone, from the command's start to its end, in a 256 MB heap. The
 * baseline only reads the same file's lines. A quick run takes each format once, with one workload or the other.
 */
final class ImportBenchmark implements Benchmark {
    private static final long BYTES = 1_000_000_000;

    private final List<Figure> figures = new ArrayList<>();

    @Override
    public List<Figure> run(boolean quick) throws Exception {
        try (Postgres postgres = Postgres.start();
                Scratch scratch = Scratch.create("import");
                Standalone rekindle =
                        Standalone.startAsShipped(postgres.url(), "--set=rekindle.warming.enabled=false")) {
            postgres.execute(LogWriter.SCHEMA);
            rekindle.endpoint().awaitHit(Question.of("SELECT count(*) FROM sales"));
            Path file = scratch.path().resolve("log");
            boolean other = true;
            for (LogWriter.Format format : LogWriter.Format.values()) {
                other = !other;
                for (boolean repeats : quick ? List.of(other) : List.of(false, true)) {
                    measure(rekindle.endpoint(), file, format, repeats, false);
                }
            }
            if (!quick) {
                measure(rekindle.endpoint(), file, LogWriter.Format.STDERR, true, true);
            }
        }
        return figures;
    }

    private void measure(Endpoint endpoint, Path file, LogWriter.Format format, boolean repeats, boolean zipped)
            throws Exception {
        long statements;
        try (OutputStream out = zipped ? zipping(Files.newOutputStream(file)) : Files.newOutputStream(file)) {
            statements = new LogWriter(format, repeats).write(out, BYTES);
        }
        String name = Labels.of(format) + (zipped ? ", gzip" : "") + (repeats ? ", dashboards" : ", no repeats");
        long start = System.nanoTime();
        try (InputStream in =
                        zipped ? new GZIPInputStream(Files.newInputStream(file), 1 << 16) : Files.newInputStream(file);
                BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8), 1 << 16)) {
            Preconditions.checkState(lines.lines().count() >= statements, "the log is short");
        }
        figures.add(Figure.of("baseline: lines of " + name, rate(start), "MB/s"));

        rekindle(endpoint, "purge", "shop", "sales");
        start = System.nanoTime();
        String report = rekindle(endpoint, "history", "import", "shop", file.toString());
        figures.add(Figure.of("import of " + name, rate(start), "MB/s").atLeast(100));
        Preconditions.checkState(
                report.contains("with %d statements, of which %d are reads".formatted(statements, statements / 5 * 4)),
                "the import miscounted: %s",
                report);
    }

    private static OutputStream zipping(OutputStream file) throws IOException {
        return new GZIPOutputStream(file, 1 << 16) {
            {
                def.setLevel(Deflater.BEST_SPEED);
            }
        };
    }

    private static double rate(long start) {
        return BYTES * 1e3 / (System.nanoTime() - start);
    }

    private static String rekindle(Endpoint endpoint, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder command =
                new ProcessBuilder(Lists.asList(Repository.file("bin/rekindle").toString(), arguments));
        command.environment()
                .putAll(Map.of(
                        "REKINDLE_URL",
                        endpoint.url(),
                        "REKINDLE_TOKEN",
                        endpoint.token(),
                        "REKINDLE_JAVA_OPTS",
                        "-Xmx256m"));
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Preconditions.checkState(process.waitFor() == 0, "the command failed: %s", output);
        return output;
    }
}
