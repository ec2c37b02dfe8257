package dev.rekindle.datasets.store;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.stream.Stream;

/** This process's room on local disk. It is locked while the process lives, so the next to start can clear it away. */
public final class Disk implements AutoCloseable {
    private static final String PREFIX = "process-";
    private static final String LOCK = "lock";

    private final Path root;
    private final FileChannel lock;

    public Disk(Path parent) {
        try {
            Files.createDirectories(parent);
            try (Stream<Path> others = Files.list(parent)) {
                others.filter(Disk::isAbandoned).forEach(Disk::remove);
            }
            root = Files.createTempDirectory(parent.toAbsolutePath().normalize(), PREFIX);
            Path unlocked = root.resolve("unlocked");
            lock = FileChannel.open(unlocked, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            lock.lock();
            Files.move(unlocked, root.resolve(LOCK));
        } catch (IOException e) {
            throw failed(e);
        }
    }

    public Path root() {
        return root;
    }

    /** A name at which there is nothing yet. */
    public Path newPath() {
        return root.resolve(UUID.randomUUID().toString());
    }

    /** Removes a file or a tree, if it is there. */
    public static void remove(Path path) {
        try {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            if (Files.exists(path)) {
                throw failed(e);
            }
        }
    }

    public static RekindleException failed(IOException cause) {
        return failed("The work directory (rekindle.datasets.work-directory)", cause);
    }

    /** The message has no path in it, since any caller may get it. */
    static RekindleException failed(String place, IOException cause) {
        String reason = cause instanceof FileSystemException known ? known.getReason() : cause.getMessage();
        if (reason == null) {
            reason = cause instanceof NoSuchFileException
                    ? "a file is missing"
                    : cause.getClass().getSimpleName();
        }
        return unavailable(place + " failed: " + reason + ".", cause);
    }

    static RekindleException unavailable(String message, Exception cause) {
        return new RekindleException(
                ErrorCode.STORE_UNAVAILABLE, ErrorCode.STORE_UNAVAILABLE.sqlState(), message, cause);
    }

    @Override
    public void close() {
        try {
            remove(root);
            lock.close();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private static boolean isAbandoned(Path other) {
        if (!other.getFileName().toString().startsWith(PREFIX)) {
            return false;
        }
        try (FileChannel theirs = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
            return theirs.tryLock() != null;
        } catch (IOException | OverlappingFileLockException inUse) {
            return false;
        }
    }
}
