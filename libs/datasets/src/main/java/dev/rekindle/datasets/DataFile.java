package dev.rekindle.datasets;

import java.util.Collection;
import java.util.Map;

/**
 * A Parquet file, which never changes.
 *
 * @param name in the blob store
 * @param bounds by column; one that is absent may hold anything
 */
public record DataFile(String name, long rows, long bytes, Map<String, Bounds> bounds) {
    static long rowsOf(Collection<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }

    static long bytesOf(Collection<DataFile> files) {
        return files.stream().mapToLong(DataFile::bytes).sum();
    }
}
