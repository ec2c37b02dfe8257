package dev.rekindle.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds PostgreSQL's server programs and runs them in one directory, as another user where they refuse root. */
final class PostgresPrograms {
    static final String UNPRIVILEGED_USER = "nobody";
    static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");

    private final Path bin = locate();
    private final Path directory;

    PostgresPrograms(Path directory) {
        this.directory = directory;
        handOver(directory);
    }

    /** Gives the directory to the user that the servers run as. */
    static void handOver(Path directory) {
        if (ROOT) {
            Commands.run(directory, List.of("chown", "-R", UNPRIVILEGED_USER, "."));
        }
    }

    void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(ROOT ? List.of(runuser(), "-u", UNPRIVILEGED_USER, "--") : List.of());
        command.add(bin.resolve(program).toString());
        command.addAll(List.of(arguments));
        Commands.run(directory, command);
    }

    /** Root's PATH lacks the sbin directories under some CI runners. */
    private static String runuser() {
        return Stream.of("/usr/sbin/runuser", "/sbin/runuser")
                .filter(path -> Files.isExecutable(Path.of(path)))
                .findFirst()
                .orElse("runuser");
    }

    /** {@code TEST_POSTGRES_BIN} names the directory of another version than the usual one. */
    private static Path locate() {
        String chosen = System.getenv("TEST_POSTGRES_BIN");
        if (chosen != null) {
            return Path.of(chosen);
        }
        Stream<Path> debian = Stream.of(
                        Objects.requireNonNullElse(DEBIAN_VERSIONS.toFile().list(), new String[0]))
                .sorted(Comparator.reverseOrder())
                .map(version -> DEBIAN_VERSIONS.resolve(version).resolve("bin"));
        Stream<Path> onPath = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of);
        return Stream.concat(debian, onPath)
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No PostgreSQL server: run scripts/install-postgres"));
    }
}
