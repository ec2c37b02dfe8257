package dev.rekindle.flows.sink;

import dev.rekindle.catalog.ByteSize;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Rows;
import dev.rekindle.datasets.store.Disk;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;

/** Rows on local disk, in a file that goes with the process. So neither a source nor a target waits for the other. */
final class Spool implements AutoCloseable {
    /** The disk may also hold the repository and the broker's log. */
    static final long KEPT_FREE = 512L << 20;

    private static final long CHECK_EVERY = 16L << 20;

    private final Path directory;
    private final ByteSize limit;
    private final long keptFree;
    private final FileChannel file;
    private final DataOutputStream out;
    private long batches;
    private long bytes;
    private long checkedAt;

    interface Reader {
        void accept(Rows.Cursor row) throws SQLException;
    }

    Spool(Path directory, ByteSize limit, long keptFree) {
        this.directory = directory;
        this.limit = limit;
        this.keptFree = keptFree;
        try {
            Files.createDirectories(directory);
            file = FileChannel.open(
                    Files.createTempFile(directory, "load-", ""),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw Disk.failed(e);
        }
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }

    void add(Rows rows) {
        bytes += Integer.BYTES + (long) rows.size();
        if (bytes > limit.bytes()) {
            throw new RekindleException(
                    ErrorCode.QUOTA_EXCEEDED,
                    "A load's rows may take %s of local disk, by the spoolLimit in its target's definition."
                            .formatted(limit));
        }
        try {
            requireRoom();
            out.writeInt(rows.size());
            out.write(rows.data());
            batches++;
        } catch (IOException e) {
            throw Disk.failed(e);
        }
    }

    void replay(Reader reader) throws SQLException {
        try {
            out.flush();
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
            for (long batch = 0; batch < batches; batch++) {
                byte[] data = new byte[in.readInt()];
                in.readFully(data);
                for (Rows.Cursor row = new Rows(data).cursor(); row.next(); ) {
                    reader.accept(row);
                }
            }
        } catch (IOException e) {
            throw Disk.failed(e);
        }
    }

    private void requireRoom() throws IOException {
        if (bytes - checkedAt >= CHECK_EVERY) {
            checkedAt = bytes;
            if (Files.getFileStore(directory).getUsableSpace() < keptFree) {
                throw new IOException("its disk has less than %s free".formatted(new ByteSize(keptFree)));
            }
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw Disk.failed(e);
        }
    }
}
