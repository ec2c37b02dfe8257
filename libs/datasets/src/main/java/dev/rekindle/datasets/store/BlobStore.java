package dev.rekindle.datasets.store;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Files that never change, named {@code folder/file}. Every method blocks, and fails with {@code STORE_UNAVAILABLE}. */
public interface BlobStore extends AutoCloseable {
    /** Once this returns the blob is durable, and until then nobody can read any of it. It may move the file. */
    void put(String name, Path file);

    byte[] read(String name);

    /** The target must not exist. */
    void fetch(String name, Path target);

    /** The names in a folder, with what interrupted puts have left. */
    List<String> list(String folder);

    /** Does nothing if there is no such blob. */
    void delete(String name);

    /** The directory in which each blob can be read by its name, if there is one. */
    Optional<Path> directory();

    @Override
    void close();
}
