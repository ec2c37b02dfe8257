package dev.rekindle.systemtests.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Plays {@code dependencies.cases}, which describes its own format. */
class DependenciesTest {
    @TestFactory
    Stream<DynamicTest> cases() throws IOException {
        String[] cases;
        try (InputStream in = getClass().getResourceAsStream("/dependencies.cases")) {
            cases = new String(in.readAllBytes(), UTF_8).split("(?m)^== ");
        }
        Shop.catchUp();
        return IntStream.range(1, cases.length).mapToObj(number -> {
            List<String> lines =
                    cases[number].lines().filter(line -> !line.isBlank()).toList();
            return DynamicTest.dynamicTest(
                    lines.get(0), () -> new Play("case" + number).play(lines.subList(1, lines.size())));
        });
    }

    private static final class Play {
        private final String schema;
        private final Map<String, String> settings = new HashMap<>();
        private Question question;

        Play(String schema) {
            this.schema = schema;
            settings.put("search_path", schema);
            Shop.POSTGRES.execute("create schema " + schema);
        }

        void play(List<String> steps) {
            for (String step : steps) {
                String[] parts = step.replace("@", schema).split(": ", 2);
                try {
                    step(parts[0], parts[1]);
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError("At \"%s\": %s".formatted(step, e.getMessage()), e);
                }
            }
        }

        private void step(String verb, String text) {
            switch (verb) {
                case "run", "root" -> execute(verb, text);
                case "set" -> settings.put(text.split("=", 2)[0], text.split("=", 2)[1]);
                case "query" -> {
                    question = new Question("shop", text, Map.copyOf(settings), true);
                    assertThat(prime()).isInstanceOf(Outcome.Rows.class);
                }
                case "keeps" -> {
                    prime();
                    execute(verb, text);
                    assertThat(Shop.judged(question).cacheStatus()).contains("; hit");
                }
                case "drops", "root-drops" -> {
                    prime();
                    execute(verb, text);
                    assertThat(Shop.judged(question).cacheStatus()).doesNotContain("; hit");
                }
                case "bypass" -> {
                    String[] parts = text.split(" ", 2);
                    for (int read = 0; read < 2; read++) {
                        assertThat(Shop.judged(new Question("shop", parts[1], settings, true))
                                        .cacheStatus())
                                .contains("fwd=bypass; detail=" + parts[0]);
                    }
                }
                default -> throw new IllegalArgumentException(verb);
            }
        }

        /** A refusal is never cached, so there is nothing to wait for then. */
        private Outcome prime() {
            Answer answer = Shop.judged(question);
            if (answer.outcome() instanceof Outcome.Rows) {
                assertThat(answer.cacheStatus()).matches(".*(hit|miss|not-tracking).*");
                assertThat(Shop.ENDPOINT.awaitHit(question).outcome()).isEqualTo(answer.outcome());
            }
            return answer.outcome();
        }

        private void execute(String verb, String sql) {
            try (Connection connection =
                    verb.startsWith("root") ? Shop.POSTGRES.connectAsSuperuser() : Shop.POSTGRES.connect()) {
                Sql.execute(connection, "set search_path = " + schema);
                Sql.execute(connection, sql);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
