package dev.rekindle.systemtests.cluster;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** A source that a test defines, with a role and a password file of its own. Closing it deletes the definition. */
final class OwnSource implements AutoCloseable {
    private static final AtomicInteger CREATED = new AtomicInteger();

    final String name = "own_" + CREATED.incrementAndGet();
    final Path passwordFile;

    OwnSource(Path directory) {
        passwordFile = directory.resolve(name);
        writePassword(UUID.randomUUID().toString());
        createRoleIn(OnCluster.POSTGRES);
    }

    void createRoleIn(Postgres postgres) {
        postgres.executeAsSuperuser(
                "CREATE ROLE %s LOGIN REPLICATION IN ROLE app PASSWORD '%s'".formatted(name, password()));
    }

    String password() {
        return Unchecked.get(() -> Files.readString(passwordFile)).strip();
    }

    void writePassword(String password) {
        Unchecked.run(() -> Files.move(
                Files.writeString(passwordFile.resolveSibling("next"), password + "\n"),
                passwordFile,
                StandardCopyOption.ATOMIC_MOVE));
    }

    void define(String... fields) {
        define(OnCluster.POSTGRES.port(), fields);
    }

    /** Its bound is one that no stall of a busy machine reaches, unless the fields give another. */
    void define(int port, String... fields) {
        String more = String.join("\n", fields);
        OnCluster.FIRST.apply("""
                kind: Source
                name: %1$s
                url: postgresql://%1$s@127.0.0.1:%2$d/shop
                password: file:%3$s
                %4$s
                %5$s
                """.formatted(
                        name, port, passwordFile, more.contains("stalenessBound") ? "" : "stalenessBound: 20s", more));
    }

    Question ask(String sql) {
        return Question.of(sql).to(name);
    }

    long connectionsTo(Postgres postgres) {
        return postgres.number("SELECT count(*) FROM pg_stat_activity WHERE usename = '%s'".formatted(name));
    }

    String problem(Endpoint node) {
        return String.valueOf(OnCluster.as(node)
                .get("/v1/sources")
                .jsonPath()
                .getString("sources.find { it.name == '%s' }.problem".formatted(name)));
    }

    @Override
    public void close() {
        OnCluster.as(OnCluster.FIRST).delete("/v1/catalog/Source/" + name);
    }
}
