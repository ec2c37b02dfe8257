package dev.rekindle.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;

/** Runs short commands to their end. */
public final class Commands {
    private Commands() {}

    /** Returns the command's output, or fails with it unless it exits with zero. */
    public static String run(Path directory, List<String> command) {
        return Unchecked.get(() -> {
            Process process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
            }
            return output;
        });
    }
}
