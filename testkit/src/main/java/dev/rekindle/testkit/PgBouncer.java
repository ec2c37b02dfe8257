package dev.rekindle.testkit;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real pooler in transaction mode, with one connection to the server, so that every client gets the same session. */
public final class PgBouncer implements AutoCloseable {
    private static final String SETTINGS = """
            [databases]
            shop = host=127.0.0.1 port=%d
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = scram-sha-256
            auth_file = %s
            pool_mode = transaction
            default_pool_size = 1
            """;

    private final int port = Ports.free();
    private final Scratch scratch = Scratch.create("pgbouncer");
    private final Cleanup cleanup = Cleanup.register(scratch::close);
    private final String url;
    private final Program program;

    private PgBouncer(Postgres postgres) {
        url = postgres.urlThrough(port);
        Path users = scratch.path().resolve("users");
        Path settings = scratch.path().resolve("pgbouncer.ini");
        Unchecked.run(() -> {
            Files.writeString(users, '"' + URI.create(url).getUserInfo().replace(":", "\" \"") + "\"\n");
            Files.writeString(settings, SETTINGS.formatted(postgres.port(), port, users));
        });
        Path debian = Path.of("/usr/sbin/pgbouncer");
        List<String> command = new ArrayList<>(List.of(Files.isExecutable(debian) ? debian.toString() : "pgbouncer"));
        command.addAll(PostgresPrograms.ROOT ? List.of("-u", PostgresPrograms.UNPRIVILEGED_USER) : List.of());
        command.add(settings.toString());
        PostgresPrograms.handOver(scratch.path());
        program = new Program("pgbouncer", command, Map.of(), () -> Ports.isListening(port));
    }

    public static PgBouncer before(Postgres postgres) {
        PgBouncer bouncer = new PgBouncer(postgres);
        bouncer.program.start();
        return bouncer;
    }

    public String url() {
        return url;
    }

    @Override
    public void close() {
        program.close();
        cleanup.run();
    }
}
