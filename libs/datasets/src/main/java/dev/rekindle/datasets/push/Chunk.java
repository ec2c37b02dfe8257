package dev.rekindle.datasets.push;

import dev.rekindle.datasets.DataFile;
import dev.rekindle.datasets.rows.BadRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one file of an upload.
 *
 * @param file its name in messages
 * @param digest of its bytes and of how they were to be read
 * @param bad how many rows were, of which {@code badRows} are the first
 * @param refusal why it was not taken. It then stands in the way of publishing until it is sent again or deleted.
 */
public record Chunk(
        String table,
        String name,
        String file,
        String digest,
        long received,
        List<DataFile> files,
        long bad,
        List<BadRow> badRows,
        @Nullable String refusal) {
    public long rows() {
        return files.stream().mapToLong(DataFile::rows).sum();
    }

    public boolean wasTaken() {
        return refusal == null;
    }

    long stored() {
        return files.stream().mapToLong(DataFile::bytes).sum();
    }
}
