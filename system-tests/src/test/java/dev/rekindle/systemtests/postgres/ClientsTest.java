package dev.rekindle.systemtests.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs real clients, unmodified, against PostgreSQL and against Rekindle. {@code scripts/install-clients} has them. */
class ClientsTest {
    private static final String TOTALS = "sum\\s*\\(\\s*amount";

    static Stream<Arguments> scripts() {
        return Stream.of("psql.sql", "psycopg3.py", "reflection.py", "node.js", "odbc.py")
                .flatMap(script -> Stream.of(Port.ADMIN, Port.RESTRICTED).map(who -> Arguments.of(script, who)));
    }

    static Stream<Arguments> modes() {
        return Stream.of("simple", "extended", "prepared")
                .flatMap(mode -> Stream.of(Port.ADMIN, Port.RESTRICTED).map(who -> Arguments.of(mode, who)));
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void printsWhatItPrintsFromPostgresAndThenHits(String script, Port.Account account) {
        String file = Port.resource(script).toString();
        List<String> command =
                switch (script.substring(script.indexOf('.'))) {
                    case ".sql" -> List.of("psql", "-X", "-f", file);
                    case ".py" -> List.of("/usr/bin/python3", file);
                    default -> List.of("node", file);
                };
        String expected = run(command, Port.DIRECT, account.equals(Port.ADMIN) ? "true" : "region = 'north'");

        assertThat(run(command, account, "true")).isEqualTo(expected);

        Port.ENDPOINT.awaitHit(Question.of("select 1").strict(true));
        long calls = Port.POSTGRES.calls(TOTALS);
        assertThat(run(command, account, "true")).isEqualTo(expected);
        assertThat(Port.POSTGRES.calls(TOTALS)).isPositive().isEqualTo(calls);
    }

    @ParameterizedTest
    @MethodSource("modes")
    void pgbenchGetsTheRightTotalFromTheCache(String mode, Port.Account account, @TempDir Path directory)
            throws IOException {
        long expected = Port.POSTGRES.number(
                "select count(store) from sales" + (account.equals(Port.ADMIN) ? "" : " where region = 'north'"));
        Path script = Files.writeString(directory.resolve("script.sql"), """
                    \\set least 0
                    select count(store) as found from sales where id > :least \\gset
                    \\if :found != %d
                    select 1 / 0;
                    \\endif
                    """.formatted(expected));
        long calls = Port.POSTGRES.calls("count\\s*\\(\\s*store");

        String report =
                run(List.of("pgbench", "-n", "-M", mode, "-c", "4", "-t", "250", "-f", script.toString()), account, "");

        assertThat(report).contains("actually processed: 1000/1000");
        assertThat(Port.POSTGRES.calls("count\\s*\\(\\s*store") - calls).isLessThanOrEqualTo(4);
    }

    /** {@code rows} stands in for the rule where there is none. */
    private static String run(List<String> command, Port.Account account, String rows) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "PGHOST",
                        "127.0.0.1",
                        "PGPORT",
                        Integer.toString(account.port()),
                        "PGDATABASE",
                        "shop",
                        "PGUSER",
                        account.user(),
                        "PGPASSWORD",
                        account.password(),
                        "ROWS",
                        rows,
                        "LC_ALL",
                        "C.UTF-8",
                        "NODE_PATH",
                        System.getenv("HOME") + "/.cache/rekindle/node/node_modules"));
        return Unchecked.get(() -> {
            Process process = builder.start();
            process.onExit()
                    .orTimeout(Patience.LIMIT.toSeconds(), SECONDS)
                    .exceptionally(late -> process.destroyForcibly());
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor())
                    .as("%s", output.substring(Math.max(0, output.length() - 1_500)))
                    .isZero();
            return output;
        });
    }
}
