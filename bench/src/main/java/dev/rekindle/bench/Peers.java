package dev.rekindle.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.rekindle.testkit.Commands;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Scratch;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** nginx with the results as static files, and Pgpool-II and Cube with their caches on, all on loopback. */
final class Peers implements AutoCloseable {
    private static final String CUBE_VERSION = "0.35.81";
    private static final Path CUBE_HOME =
            Path.of(System.getProperty("user.home"), ".cache", "rekindle", "cube-" + CUBE_VERSION);

    private final Scratch scratch = Scratch.create("peers");
    private final Path home = scratch.path();
    private final URI source;
    private final String[] login;
    private final int nginxPort = Ports.free();
    private final int pgpoolPort = Ports.free();
    private final int cubePort = Ports.free();
    private final String cubeSecret = UUID.randomUUID().toString();
    private final List<Program> programs = new ArrayList<>();

    Peers(Postgres postgres) {
        source = URI.create(postgres.url());
        login = source.getUserInfo().split(":", 2);
    }

    /** Serves each body under its name. */
    Program startNginx(Map<String, String> bodies) throws IOException {
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx--x--x"));
        Path files = Files.createDirectory(home.resolve("files"));
        for (Map.Entry<String, String> body : bodies.entrySet()) {
            Files.writeString(files.resolve(body.getKey()), body.getValue());
        }
        Path settings = write("nginx.conf", "peers/nginx.conf", nginxPort);
        return start(
                "nginx",
                nginxPort,
                Map.of(),
                "/usr/sbin/nginx",
                "-p",
                home + "/",
                "-e",
                "stderr",
                "-c",
                settings.toString());
    }

    Wrk.Target nginx(String name) {
        return new Wrk.Target("http://" + Ports.address(nginxPort) + "/" + name, "", List.of());
    }

    Program startPgpool() throws IOException {
        Files.writeString(home.resolve("pool_passwd"), login[0] + ":TEXT" + login[1] + "\n");
        Path admins = Files.createFile(home.resolve("pcp.conf"));
        Path settings = write("pgpool.conf", "peers/pgpool.conf", pgpoolPort, Ports.free(), source.getPort(), home);
        return start(
                "pgpool",
                pgpoolPort,
                Map.of(),
                "/usr/sbin/pgpool",
                "-n",
                "-f",
                settings.toString(),
                "-F",
                admins.toString());
    }

    String pgpoolUrl() {
        return "postgresql://%s@%s/shop".formatted(source.getUserInfo(), Ports.address(pgpoolPort));
    }

    Program startCube() throws IOException {
        if (!Files.exists(CUBE_HOME.resolve("package-lock.json"))) {
            System.err.println("Installing Cube " + CUBE_VERSION + " in " + CUBE_HOME);
            Commands.run(
                    Files.createDirectories(CUBE_HOME),
                    List.of(
                            "npm",
                            "install",
                            "--prefix=.",
                            "--ignore-scripts",
                            "--no-audit",
                            "--no-fund",
                            "express@4",
                            "@cubejs-backend/server-core@" + CUBE_VERSION,
                            "@cubejs-backend/postgres-driver@" + CUBE_VERSION));
        }
        Map<String, String> environment = Map.of(
                "NODE_PATH",
                CUBE_HOME.resolve("node_modules").toString(),
                "NODE_ENV",
                "production",
                "CUBEJS_API_SECRET",
                cubeSecret,
                "CUBEJS_TELEMETRY",
                "false",
                "CUBEJS_CACHE_AND_QUEUE_DRIVER",
                "memory",
                "SOURCE",
                source.toString());
        return start(
                "cube",
                cubePort,
                environment,
                "node",
                write("cube.js", "peers/cube.js", cubePort).toString());
    }

    Wrk.Target cube(Star.Size size) {
        List<String> keys =
                switch (size) {
                    case SMALL -> List.of();
                    case MEDIUM -> List.of("shops.city");
                    case LARGE -> List.of("shops.city", "orders.day");
                };
        String query = Json.write(Map.of(
                "measures", List.of("orders.takings", "orders.items", "orders.visits"),
                "dimensions", keys,
                "segments", List.of("shops.open", "orders.period"),
                "order", keys.stream().map(key -> List.of(key, "asc")).toList(),
                "limit", 10_000));
        String url = "http://%s/cubejs-api/v1/load?query=%s"
                .formatted(Ports.address(cubePort), URLEncoder.encode(query, UTF_8));
        return new Wrk.Target(url, cubeToken(), List.of());
    }

    @Override
    public void close() {
        programs.forEach(Program::close);
        scratch.close();
    }

    private String cubeToken() {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String claims = Stream.of("{\"alg\":\"HS256\"}", "{\"sub\":\"bench\"}")
                .map(part -> base64.encodeToString(part.getBytes(UTF_8)))
                .collect(Collectors.joining("."));
        return claims + "."
                + base64.encodeToString(Hashing.hmacSha256(cubeSecret.getBytes(UTF_8))
                        .hashString(claims, UTF_8)
                        .asBytes());
    }

    private Path write(String name, String template, Object... values) throws IOException {
        String text = Resources.toString(Resources.getResource(template), UTF_8);
        return Files.writeString(home.resolve(name), text.formatted(values));
    }

    private Program start(String name, int port, Map<String, String> environment, String... command) {
        Program program = new Program(name, List.of(command), environment, () -> Ports.isListening(port));
        programs.add(program);
        program.start();
        return program;
    }
}
