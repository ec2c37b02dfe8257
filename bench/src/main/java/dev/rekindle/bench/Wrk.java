package dev.rekindle.bench;

import com.google.common.io.Resources;
import dev.rekindle.testkit.Commands;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** HTTP load from wrk: one thread, and one request at a time on each connection. Any failed request fails the run. */
final class Wrk {
    private static final Pattern FIGURES = Pattern.compile("figures (\\S+) (\\S+) 0\\n");

    private Wrk() {}

    /** With no bodies it is asked by GET, and otherwise by POST of each in turn. */
    record Target(String url, String token, List<String> bodies) {
        static Target of(Endpoint rekindle, List<String> statements) {
            return new Target(
                    rekindle.url() + "/v1/query",
                    rekindle.token(),
                    statements.stream().map(sql -> Question.of(sql).json()).toList());
        }

        /** The body of one reply. */
        String fetch() {
            List<String> command = new ArrayList<>(
                    List.of("curl", "-sS", "--fail-with-body", "--noproxy", "*", url, "-H", authorization()));
            bodies.stream().limit(1).forEach(body -> command.addAll(List.of("--data-raw", body)));
            return Commands.run(Path.of("."), command);
        }

        private String authorization() {
            return "Authorization: Bearer " + token;
        }
    }

    record Rate(double perSecond, double p99Millis) {}

    static Rate run(Target target, int connections, int seconds, String... options) throws IOException {
        try (Scratch scratch = Scratch.create("wrk")) {
            Files.write(scratch.path().resolve("bodies"), target.bodies());
            Files.write(
                    scratch.path().resolve("wrk.lua"), Resources.toByteArray(Resources.getResource("peers/wrk.lua")));
            List<String> command = new ArrayList<>(
                    List.of("wrk", "-t1", "-c" + connections, "-d" + seconds, "--timeout=60", "--script=wrk.lua"));
            command.addAll(target.token().isEmpty() ? List.of() : List.of("-H", target.authorization()));
            command.addAll(List.of(options));
            command.addAll(List.of(target.url(), "bodies"));
            String output = Commands.run(scratch.path(), command);
            var figures = FIGURES.matcher(output);
            if (!figures.find()) {
                throw new IOException("Requests failed:\n" + output);
            }
            return new Rate(Double.parseDouble(figures.group(1)), Double.parseDouble(figures.group(2)));
        }
    }
}
