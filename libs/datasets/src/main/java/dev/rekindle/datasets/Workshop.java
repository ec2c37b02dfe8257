package dev.rekindle.datasets;

import dev.rekindle.core.Cancellation;
import dev.rekindle.datasets.store.Disk;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The DuckDB in which this process writes datasets. It starts when it is first needed. */
final class Workshop implements AutoCloseable {
    private final Disk disk;
    private final Path files;
    private final long memory;
    private final boolean serial;
    private @Nullable DuckDBConnection first;

    /** A {@code serial} one has no threads of its own, so each statement runs on its caller's. */
    Workshop(Disk disk, Path files, long memory, boolean serial) {
        this.serial = serial;
        this.disk = disk;
        this.files = files;
        this.memory = memory;
    }

    synchronized Duck connect(Cancellation cancellation) {
        try {
            if (first == null) {
                first = Duck.start(memory, disk.newPath(), List.of(disk.root(), files));
                if (serial) {
                    new Duck(first, new Cancellation()).execute("SET threads = 1");
                }
            }
            return new Duck(first.duplicate(), cancellation);
        } catch (SQLException e) {
            throw new IllegalStateException("DuckDB did not start.", e);
        }
    }

    @Override
    public synchronized void close() {
        if (first != null) {
            new Duck(first, new Cancellation()).close();
        }
    }
}
