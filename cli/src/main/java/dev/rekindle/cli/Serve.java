package dev.rekindle.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the standalone application in this JVM, with the options as its settings. */
@Command(name = "serve", sortOptions = false, description = "Run all three services in this process.")
final class Serve implements Callable<Integer> {
    private static final Pattern SOURCE = Pattern.compile("([A-Za-z0-9][A-Za-z0-9_-]*)=(.+)");

    @Option(
            names = "--source",
            paramLabel = "NAME=URL",
            description = "A database, as shop=postgresql://user:password@host:port/db. Repeat it for more.")
    List<String> sources = new ArrayList<>();

    @Option(
            names = "--data",
            paramLabel = "DIR",
            defaultValue = Connection.DEFAULT_DATA,
            description = "Where to keep the generated secrets and the broker's log. Default: ${DEFAULT-VALUE}.")
    Path data = Path.of("");

    @Option(names = "--host", paramLabel = "ADDRESS", description = "The address to listen on. Default: 127.0.0.1.")
    @Nullable
    String host;

    @Option(names = "--http-port", paramLabel = "N", description = "The port for REST and gRPC. Default: 8080.")
    @Nullable
    Integer httpPort;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "The certificate chain for every port, in PEM.")
    @Nullable
    Path tlsCert;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, in PEM.")
    @Nullable
    Path tlsKey;

    @Option(names = "--pg-port", paramLabel = "N", description = "The port for PostgreSQL clients. Default: none.")
    @Nullable
    Integer pgPort;

    @Option(names = "--kafka", paramLabel = "HOST:PORT", description = "Use this broker, and start none.")
    @Nullable
    String kafka;

    @Option(names = "--kafka-port", paramLabel = "N", description = "The built-in broker's port. Default: a free one.")
    @Nullable
    Integer kafkaPort;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Any other setting. Repeat it for more.")
    Map<String, String> settings = new HashMap<>();

    @Override
    public Integer call() throws ReflectiveOperationException {
        Set<String> names = new HashSet<>();
        for (String source : sources) {
            var parts = SOURCE.matcher(source);
            if (!parts.matches() || !names.add(parts.group(1))) {
                throw new IllegalArgumentException(
                        "--source takes NAME=URL, each with its own name of letters, digits, - and _.");
            }
            set("rekindle.sources." + parts.group(1) + ".url", parts.group(2));
        }
        if (kafka != null && kafkaPort != null) {
            throw new IllegalArgumentException("--kafka-port is for the built-in broker, which --kafka replaces.");
        }
        set("rekindle.data", data);
        set("quarkus.http.host", host);
        set("quarkus.http.port", httpPort);
        set("rekindle.tls.cert", tlsCert);
        set("rekindle.tls.key", tlsKey);

        set("rekindle.postgres.port", pgPort);
        set("kafka.bootstrap.servers", kafka);
        set("standalone.kafka-port", kafkaPort);
        settings.forEach(Serve::set);

        // The launcher puts the application on the class path, so that this module needs nothing of Quarkus.
        Class.forName("io.quarkus.bootstrap.runner.QuarkusEntryPoint")
                .getMethod("main", String[].class)
                .invoke(null, (Object) new String[0]);
        return 0;
    }

    private static void set(String key, @Nullable Object value) {
        if (value != null) {
            System.setProperty(key, value.toString());
        }
    }
}
