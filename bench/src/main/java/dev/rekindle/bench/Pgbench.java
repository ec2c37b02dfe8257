package dev.rekindle.bench;

import dev.rekindle.testkit.Commands;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Load on a PostgreSQL port from pgbench: one thread, and one query at a time on each connection. */
final class Pgbench {
    private static final Pattern RATE = Pattern.compile("tps = ([\\d.]+)");
    private static final Pattern COUNT = Pattern.compile("actually processed: (\\d+)");

    private Pgbench() {}

    record Rate(double perSecond, double cpuMicrosEach) {}

    static String urlOf(int port, Endpoint rekindle) {
        return "postgresql://admin:%s@%s/shop".formatted(rekindle.token(), Ports.address(port));
    }

    /** The options must say how many clients there are, and when to stop. */
    static Rate run(Program server, String url, String script, String... options) throws IOException {
        try (Scratch scratch = Scratch.create("pgbench")) {
            Files.writeString(scratch.path().resolve("script"), script + ";\n");
            List<String> command = new ArrayList<>(List.of("pgbench", "--no-vacuum", "--file=script"));
            command.addAll(List.of(options));
            command.add(url);
            Duration before = server.cpuTime();
            String output = Commands.run(scratch.path(), command);
            double cpuMicros = server.cpuTime().minus(before).toNanos() / 1e3;
            return new Rate(figure(RATE, output), cpuMicros / figure(COUNT, output));
        }
    }

    static double figure(Pattern pattern, String output) {
        return pattern.matcher(output)
                .results()
                .mapToDouble(match -> Double.parseDouble(match.group(1)))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("There is no " + pattern + " in:\n" + output));
    }
}
