package dev.rekindle.datasets.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Makes blobs readable as local files, since DuckDB reads nothing else. A directory's are read in place. Others are
 * copied, and the copies that nobody holds make way, least recently used first.
 */
public final class LocalFiles implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int DOWNLOADS = 4;

    private final BlobStore store;
    private final Disk disk;
    private final boolean inPlace;
    private final Path root;
    private final long limit;
    private final ExecutorService downloads = Executors.newFixedThreadPool(DOWNLOADS, Threads.named("downloads"));
    private final Map<String, Copy> copies = new LinkedHashMap<>(16, 0.75f, true);
    private long used;
    private long held;

    /** Keeps files from being removed until it is closed. */
    public interface Hold extends AutoCloseable {
        @Override
        void close();
    }

    private static final class Copy {
        final String name;
        final long bytes;
        int holders;
        volatile boolean present;

        Copy(String name, long bytes) {
            this.name = name;
            this.bytes = bytes;
        }
    }

    public LocalFiles(BlobStore store, Disk disk, long limit) {
        this.store = store;
        this.disk = disk;
        this.limit = limit;
        inPlace = store.directory().isPresent();
        root = store.directory().orElse(disk.root().resolve("copies"));
    }

    /** Where a blob, or a folder of them, is while it is held. */
    public Path pathOf(String name) {
        return root.resolve(name);
    }

    /** Takes the blobs' sizes by their names. It waits for room that others hold. */
    public Hold hold(Map<String, Long> sizes) {
        if (inPlace) {
            return () -> {};
        }
        List<Copy> mine = reserve(sizes);
        try {
            CompletableFuture.allOf(mine.stream()
                            .filter(copy -> !copy.present)
                            .map(copy -> CompletableFuture.runAsync(() -> download(copy), downloads))
                            .toArray(CompletableFuture[]::new))
                    .join();
        } catch (CompletionException e) {
            release(mine);
            throw RekindleException.of(e);
        }
        AtomicBoolean open = new AtomicBoolean(true);
        return () -> {
            if (open.getAndSet(false)) {
                release(mine);
            }
        };
    }

    /** Stores the file, and keeps it as the copy if there is room. */
    public void put(String name, Path file, long bytes) {
        store.put(name, file);
        if (!inPlace) {
            adopt(name, file, bytes);
        }
    }

    /** Removes the blob, and the copy unless it is held. */
    public void delete(String name) {
        store.delete(name);
        synchronized (this) {
            Copy copy = copies.get(name);
            if (copy != null && copy.holders == 0) {
                copies.remove(name);
                discard(copy);
            }
        }
    }

    public synchronized long bytesCopied() {
        return used;
    }

    @Override
    public void close() {
        downloads.shutdown();
    }

    private synchronized List<Copy> reserve(Map<String, Long> sizes) {
        long wanted = sizes.values().stream().mapToLong(Long::longValue).sum();
        if (wanted > limit) {
            throw new RekindleException(
                    ErrorCode.QUOTA_EXCEEDED,
                    "This needs %d bytes of files on local disk, and rekindle.datasets.local-copies allows %d."
                            .formatted(wanted, limit));
        }
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (held + notYetHeld(sizes) > limit) {
            awaitRoom(deadline - System.nanoTime());
        }
        List<Copy> mine = new ArrayList<>();
        sizes.forEach((name, bytes) -> {
            Copy copy = copies.computeIfAbsent(name, absent -> {
                used += bytes;
                return new Copy(name, bytes);
            });
            held += copy.holders++ == 0 ? copy.bytes : 0;
            mine.add(copy);
        });
        evict();
        return mine;
    }

    private long notYetHeld(Map<String, Long> sizes) {
        return sizes.entrySet().stream()
                .filter(size -> {
                    Copy copy = copies.get(size.getKey());
                    return copy == null || copy.holders == 0;
                })
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    private void awaitRoom(long nanos) {
        try {
            if (nanos > 0) {
                NANOSECONDS.timedWait(this, nanos);
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new RekindleException(
                ErrorCode.OVERLOADED, "Other readers hold all the room that rekindle.datasets.local-copies allows.");
    }

    private synchronized void release(List<Copy> mine) {
        mine.forEach(copy -> held -= --copy.holders == 0 ? copy.bytes : 0);
        notifyAll();
    }

    private synchronized void adopt(String name, Path file, long bytes) {
        if (held + bytes <= limit) {
            Copy copy = new Copy(name, bytes);
            install(copy, file);
            copies.put(name, copy);
            used += bytes;
            evict();
        }
    }

    private void evict() {
        for (Iterator<Copy> oldest = copies.values().iterator(); used > limit && oldest.hasNext(); ) {
            Copy copy = oldest.next();
            if (copy.holders == 0) {
                oldest.remove();
                discard(copy);
            }
        }
    }

    private void discard(Copy copy) {
        used -= copy.bytes;
        Disk.remove(pathOf(copy.name));
    }

    private void download(Copy copy) {
        synchronized (copy) {
            if (!copy.present) {
                Path partial = disk.newPath();
                try {
                    store.fetch(copy.name, partial);
                    install(copy, partial);
                } finally {
                    Disk.remove(partial);
                }
            }
        }
    }

    private void install(Copy copy, Path file) {
        Path target = pathOf(copy.name);
        try {
            Files.createDirectories(requireNonNull(target.getParent()));
            Files.move(file, target);
            copy.present = true;
        } catch (IOException e) {
            throw Disk.failed(e);
        }
    }
}
