package dev.rekindle.testkit;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One program's wall clock, which can be stepped while it runs. Keep it ahead of the machine's: the kernel would take a JVM's
 * deadlines to have passed, and its waits would spin. It needs a C compiler, since libfaketime makes all of them spin.
 */
public final class SkewedClock {
    private final Path library;
    private final Path file;
    private final ByteBuffer seconds;

    SkewedClock(Path directory) {
        library = directory.resolve("skewed-clock.so");
        if (!Files.exists(library)) {
            Unchecked.run(() -> {
                try (InputStream source = SkewedClock.class.getResourceAsStream("/skewed-clock.c")) {
                    Files.copy(source, directory.resolve("skewed-clock.c"));
                }
            });
            Commands.run(
                    directory, List.of("cc", "-shared", "-fPIC", "-o", library.toString(), "skewed-clock.c", "-ldl"));
        }
        file = Unchecked.get(() -> Files.createTempFile(directory, "skew", ""));
        seconds = Unchecked.get(() -> {
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                return channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES)
                        .order(ByteOrder.nativeOrder());
            }
        });
    }

    /** Forward or back, by whole seconds. */
    public synchronized void step(Duration by) {
        seconds.putLong(0, seconds.getLong(0) + by.toSeconds());
    }

    Map<String, String> environment() {
        return Map.of("LD_PRELOAD", library.toString(), "CLOCK_SKEW_FILE", file.toString());
    }
}
