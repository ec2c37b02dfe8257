package dev.rekindle.testkit;

import java.nio.file.Files;
import java.nio.file.Path;

/** The checkout that the working directory is in. */
public final class Repository {
    private Repository() {}

    /** Fails unless the file exists. */
    public static Path file(String relative) {
        Path root = Path.of("").toAbsolutePath();
        while (root != null && !Files.isDirectory(root.resolve(".mvn"))) {
            root = root.getParent();
        }
        if (root == null || !Files.exists(root.resolve(relative))) {
            throw new IllegalStateException("No " + relative + ": build the project first");
        }
        return root.resolve(relative);
    }
}
