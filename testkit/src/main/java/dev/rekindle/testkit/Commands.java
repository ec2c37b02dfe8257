package dev.rekindle.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;

/** Runs short commands to their end. */
final class Commands {
    private Commands() {}

    /** Fails with the command's output unless it exits with zero. */
    static void run(Path directory, List<String> command) {
        Unchecked.run(() -> {
            Process process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
            }
        });
    }
}
