package dev.rekindle.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.datasets.store.BlobStore;
import dev.rekindle.datasets.store.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads and writes manifests, and remembers the recent ones. */
final class Manifests {
    private static final long REMEMBERED_BOUNDS = 100_000;

    private final BlobStore store;
    private final Disk disk;
    private final Cache<String, Manifest> known = Caffeine.newBuilder()
            .maximumWeight(REMEMBERED_BOUNDS)
            .weigher(Manifests::weight)
            .build();

    record Heading(int format) {}

    Manifests(BlobStore store, Disk disk) {
        this.store = store;
        this.disk = disk;
    }

    /** A dataset that has never been published has no manifest. */
    Manifest read(@Nullable String name) {
        return name == null ? Manifest.EMPTY : known.get(name, this::load);
    }

    /** For one that will not be asked for again. */
    Manifest readOnce(String name) {
        Manifest manifest = known.getIfPresent(name);
        return manifest == null ? load(name) : manifest;
    }

    void write(String name, Manifest manifest) {
        Path file = disk.newPath();
        try {
            Files.writeString(file, Stored.write(manifest));
            store.put(name, file);
        } catch (IOException e) {
            throw Disk.failed(e);
        } finally {
            Disk.remove(file);
        }
        known.put(name, manifest);
    }

    private Manifest load(String name) {
        String json = new String(store.read(name), UTF_8);
        int format = Stored.read(json, Heading.class).format();
        if (format != Manifest.FORMAT) {
            throw new RekindleException(
                    ErrorCode.STORE_UNAVAILABLE,
                    "The dataset has format %d, and this version of Rekindle reads only format %d."
                            .formatted(format, Manifest.FORMAT));
        }
        return Stored.read(json, Manifest.class);
    }

    /** Capped, so that even the largest is remembered. */
    private static int weight(String name, Manifest manifest) {
        long bounds =
                manifest.files().mapToLong(file -> 1L + file.bounds().size()).sum();
        return (int) Math.min(REMEMBERED_BOUNDS / 4, 50 + bounds);
    }
}
