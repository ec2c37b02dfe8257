package dev.rekindle.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Debezium's MariaDB connector in a Kafka Connect worker of its own, which resumes from its offsets when started again. */
public final class Connector implements AutoCloseable {
    private static final String WORKER = """
            bootstrap.servers=%s
            listeners=http://%s
            offset.storage.file.filename=%s
            key.converter=org.apache.kafka.connect.json.JsonConverter
            value.converter=org.apache.kafka.connect.json.JsonConverter
            plugin.discovery=service_load
            """;
    private static final String CONNECTOR = """
            name=%1$s
            connector.class=io.debezium.connector.mariadb.MariaDbConnector
            database.server.id=4242
            topic.prefix=%1$s
            topic.creation.default.partitions=2
            topic.creation.default.replication.factor=1
            schema.history.internal=io.debezium.storage.file.history.FileSchemaHistory
            schema.history.internal.file.filename=%2$s
            """;

    private final int port = Ports.free();
    private final Scratch scratch = Scratch.create("connect");
    private final Cleanup cleanup = Cleanup.register(scratch::close);
    private final Program program;

    /** It is not started. The settings are lines of the connector's properties. */
    public Connector(Broker broker, String prefix, String settings) {
        Path worker = scratch.path().resolve("worker.properties");
        Path connector = scratch.path().resolve("connector.properties");
        Unchecked.run(() -> {
            Files.writeString(
                    worker,
                    WORKER.formatted(
                            broker.address(),
                            Ports.address(port),
                            scratch.path().resolve("offsets")));
            Files.writeString(
                    connector, CONNECTOR.formatted(prefix, scratch.path().resolve("history")) + settings);
        });
        List<String> arguments = List.of(
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                Unchecked.get(() -> Files.readString(Repository.file("debezium/target/classpath"))),
                "org.apache.kafka.connect.cli.ConnectStandalone",
                worker.toString(),
                connector.toString());
        program = new Program("connect", Program.java(arguments), Map.of(), () -> Ports.isListening(port));
    }

    public Program program() {
        return program;
    }

    @Override
    public void close() {
        program.close();
        cleanup.run();
    }
}
