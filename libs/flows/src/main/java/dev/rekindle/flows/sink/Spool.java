package dev.rekindle.flows.sink;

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
    private final FileChannel file;
    private final DataOutputStream out;
    private long batches;

    interface Reader {
        void accept(Rows.Cursor row) throws SQLException;
    }

    Spool(Path directory) {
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
        try {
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

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw Disk.failed(e);
        }
    }
}
