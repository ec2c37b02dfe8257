package dev.rekindle.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A process's output over all its runs, kept under {@code target/logs}. */
public final class Log {
    private static final int TAIL_LINES = 80;
    private static final List<Log> ALL = new CopyOnWriteArrayList<>();

    private final Path file;

    private Log(Path file) {
        this.file = file;
    }

    static synchronized Log create(String name) {
        Log log = new Log(Path.of("target", "logs", "%02d-%s.log".formatted(ALL.size(), name))
                .toAbsolutePath());
        Unchecked.run(() -> {
            Files.createDirectories(log.file.getParent());
            Files.writeString(log.file, "");
        });
        ALL.add(log);
        return log;
    }

    /** Of every process that this JVM has started. */
    public static List<Log> all() {
        return List.copyOf(ALL);
    }

    Path file() {
        return file;
    }

    public String text() {
        return new String(Unchecked.get(() -> Files.readAllBytes(file)), UTF_8);
    }

    /** The last lines after the first {@code skipped} characters, under a heading; empty if there are none. */
    public String tail(int skipped) {
        List<String> lines = text().substring(skipped).lines().toList();
        List<String> last = lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
        return last.isEmpty() ? "" : "---- %s%n%s%n".formatted(file, String.join("\n", last));
    }
}
