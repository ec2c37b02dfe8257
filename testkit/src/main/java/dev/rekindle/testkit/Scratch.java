package dev.rekindle.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary directory that goes when it is closed. */
public record Scratch(Path path) implements AutoCloseable {
    public static Scratch create(String purpose) {
        return new Scratch(Unchecked.get(() -> Files.createTempDirectory("rekindle-" + purpose + "-")));
    }

    @Override
    public void close() {
        Unchecked.run(() -> {
            try (Stream<Path> files = Files.walk(path)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        });
    }
}
