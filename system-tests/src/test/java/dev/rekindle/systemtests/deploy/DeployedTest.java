package dev.rekindle.systemtests.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rekindle.systemtests.deploy.Kubelet.Pod;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Authority;
import dev.rekindle.testkit.Broker;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Repository;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The services, started from what the chart renders and nothing else, against Kafka with mutual TLS and SCRAM. */
class DeployedTest {
    private static final String VALUES = """
            listenAddress: ${POD_IP}
            ports: {http: %1$d, postgres: %2$d, cluster: %3$d}
            repository:
              url: postgresql://app@127.0.0.1:%4$d/repository
            sources:
              shop:
                url: postgresql://app@127.0.0.1:%4$d/shop?sslrootcert=/etc/rekindle/secrets/files/ca.pem
                password: {secret: rekindle, key: repository-password}
                settings: {staleness-bound: 30s}
            secretFiles:
              ca.pem: {secret: kafka, key: ca.crt}
            kafka:
              bootstrapServers: kafka.test:%5$d
              tls:
                ca: {secret: kafka, key: ca.crt}
                clientCertificate: {secret: kafka, key: client.pem}
              sasl: {mechanism: SCRAM-SHA-512, username: rekindle, password: {secret: kafka, key: password}}
            tls: {secret: rekindle-tls}
            cacheService: {replicas: 2}
            invalidationService: {replicas: 1}
            loaderService: {replicas: 1}
            monitoring: {alerts: {enabled: true}, dashboard: {enabled: true}}
            """;
    /** Each would be changed on its way if it were read as part of a setting. */
    private static final String TOKEN = "a-token-with-$$-and-${braces}";

    private static final String KAFKA_PASSWORD = "a \"quoted\" \\${password}";
    private static final Question SUM = Question.of("select sum(n) from deployed");
    private static final Pattern SELECTOR = Pattern.compile("(\\w+)\\{namespace=\"data\",job=~\"[^\"]+\"([^}]*)}");

    private final int httpPort = Ports.free();
    private final int pgPort = Ports.free();
    private final int kafkaPort = Ports.free();

    @Test
    void podsServeWithoutKafkaAndThenCacheTogether(@TempDir Path directory) throws Exception {
        assumeTrue(Kubelet.canConfine(), "bubblewrap is missing, or may not make a user namespace here");
        try (Authority authority = new Authority();
                Postgres postgres = Postgres.start();
                Broker broker = Broker.startSecured(kafkaPort, authority, "kafka.test", "rekindle", KAFKA_PASSWORD)) {
            postgres.serveTls(authority.issue("127.0.0.1"));
            postgres.executeAsSuperuser("CREATE DATABASE repository OWNER app");
            postgres.execute("CREATE TABLE deployed AS SELECT 1 AS n");
            Release release = Release.render(
                    "rekindle", VALUES.formatted(httpPort, pgPort, Ports.free(), postgres.port(), kafkaPort));

            try (Kubelet kubelet = new Kubelet(release, secrets(authority, postgres), directory)) {
                List<Pod> pods = kubelet.start((address, scheme) -> {
                    Endpoint plain = new Endpoint(address, httpPort, TOKEN);
                    return scheme.equals("HTTPS") ? plain.trusting(authority) : plain;
                });
                List<Pod> caches = pods.stream()
                        .filter(pod -> pod.service().equals("cache-service"))
                        .toList();
                passThrough(pods, caches);

                kubelet.publishNames("kafka.test");
                cacheTogether(pods, caches, postgres);

                assertThat(broker.latest("rekindle.invalidations", 1)).isNotEmpty();
                assertThat(overPostgresPort(caches.get(0), authority)).isEqualTo(3);
                assertThat(pods)
                        .allSatisfy(pod -> assertThat(pod.program().log().text())
                                .doesNotContain(
                                        "Read-only file system", "Unrecognized configuration key", TOKEN, "quoted"));
                monitoringFindsItsMetrics(release, pods);
            }
        }
    }

    /** No name resolves yet, neither the broker's nor a peer's. */
    private static void passThrough(List<Pod> pods, List<Pod> caches) {
        for (String probe : List.of("startupProbe", "readinessProbe", "livenessProbe")) {
            assertThat(pods).allMatch(pod -> pod.passes(probe), probe);
        }
        assertThat(caches).hasSize(2).allSatisfy(pod -> {
            Answer answer = pod.endpoint().ask(SUM);
            assertThat(answer.outcome()).isEqualTo(new Outcome.Rows("[[1]]"));
            assertThat(answer.has("fwd=bypass")).as("%s", answer).isTrue();
        });
    }

    private static void cacheTogether(List<Pod> pods, List<Pod> caches, Postgres postgres) {
        for (Pod pod : pods) {
            Patience.until(
                    "the pods have found each other",
                    () -> pod.endpoint().metric("rekindle_cluster_members"),
                    members -> members == pods.size());
        }
        caches.forEach(pod -> assertThat(pod.endpoint().awaitHit(SUM).outcome()).isEqualTo(new Outcome.Rows("[[1]]")));

        Patience.until("loader-service has warmed the result", () -> {
            caches.forEach(pod -> pod.endpoint().awaitHit(SUM));
            postgres.execute("UPDATE deployed SET n = n + 0");
            Unchecked.sleep(Duration.ofMillis(300));
            return pods.stream().anyMatch(pod -> pod.endpoint().metric("rekindle_warmings_total.*filled") > 0);
        });
        postgres.execute("INSERT INTO deployed VALUES (2)");
        caches.forEach(pod ->
                assertThat(pod.endpoint().awaitHit(SUM.strict(true)).outcome()).isEqualTo(new Outcome.Rows("[[3]]")));
    }

    private long overPostgresPort(Pod pod, Authority authority) throws SQLException {
        String url = "jdbc:postgresql://%s:%d/shop?sslmode=verify-full&sslrootcert=%s"
                .formatted(pod.address(), pgPort, authority.file());
        try (Connection connection = DriverManager.getConnection(url, "admin", TOKEN);
                ResultSet rows = connection.createStatement().executeQuery(SUM.sql())) {
            rows.next();
            return rows.getLong(1);
        }
    }

    /** A counter is exported only once it has counted, so for those that this test does not cause, the code is read. */
    private static void monitoringFindsItsMetrics(Release release, List<Pod> pods) throws IOException {
        pods.get(0).endpoint().ask(Question.of("select nonsense"));
        List<String> series = pods.stream()
                .flatMap(pod -> pod.endpoint().get("/q/metrics").body().lines())
                .toList();
        List<MatchResult> selectors = release.expressions().stream()
                .flatMap(query -> SELECTOR.matcher(query).results())
                .filter(selector -> !selector.group(1).equals("up"))
                .toList();
        String code = productCode();

        assertThat(release.expressions()).isNotEmpty().allMatch(SELECTOR.asPredicate());
        assertThat(selectors).allSatisfy(selector -> {
            String name = selector.group(1);
            List<String> samples = series.stream()
                    .filter(line -> line.matches(name + "[{ ].*"))
                    .toList();
            if (samples.isEmpty()) {
                String registered = '"' + name.replaceFirst("_total$", "").replace('_', '.') + '"';
                assertThat(name)
                        .matches(counter -> counter.endsWith("_total") && code.contains(registered), "exported");
            } else {
                Pattern.compile(",(\\w+=)")
                        .matcher(selector.group(2))
                        .results()
                        .forEach(label -> assertThat(samples.get(0)).contains(label.group(1)));
            }
        });
    }

    private static String productCode() throws IOException {
        try (Stream<Path> files = Files.walk(Repository.file("."))) {
            return files.filter(file -> file.toString().matches(".*/(libs/\\w+|\\w+-service)/src/main/.*\\.java"))
                    .map(file -> Unchecked.get(() -> Files.readString(file)))
                    .collect(Collectors.joining());
        }
    }

    private static Map<String, Map<String, String>> secrets(Authority authority, Postgres postgres) throws IOException {
        Authority.Issued server = authority.issue("127.0.0.2", "127.0.0.3", "127.0.0.4", "127.0.0.5");
        return Map.of(
                "rekindle",
                Map.of(
                        "admin-token",
                        TOKEN + "\n",
                        "cluster-secret",
                        "the secret of this release",
                        "repository-password",
                        URI.create(postgres.url()).getUserInfo().replace("app:", "")),
                "rekindle-tls",
                Map.of("tls.crt", Files.readString(server.certificate()), "tls.key", Files.readString(server.key())),
                "kafka",
                Map.of(
                        "ca.crt", Files.readString(authority.file()),
                        "client.pem",
                                Files.readString(authority.issue("rekindle").combined()),
                        "password", KAFKA_PASSWORD));
    }
}
