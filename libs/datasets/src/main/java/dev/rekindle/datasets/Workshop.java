package dev.rekindle.datasets;

import dev.rekindle.core.Cancellation;
import dev.rekindle.datasets.store.Disk;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.DriverManager;
import java.util.Properties;
import java.sql.Statement;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** The DuckDB in which this process writes datasets. It starts when it is first needed. */
final class Workshop implements AutoCloseable {
    private final Disk disk;
    private final Path files;
    private final long memory;
    private @Nullable DuckDBConnection first;

    Workshop(Disk disk, Path files, long memory) {
        this.disk = disk;
        this.files = files;
        this.memory = memory;
    }

    synchronized Duck connect(Cancellation cancellation) {
        try {
            if (first == null) {
                first = start();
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

    private DuckDBConnection start() throws SQLException {
        Properties options = new Properties();
        options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        DuckDBConnection connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
        try (Statement statement = connection.createStatement()) {
            for (String setting : List.of(
                    "TimeZone = 'UTC'",
                    "memory_limit = '" + memory + "B'",
                    "temp_directory = " + Duck.literal(disk.newPath()),
                    "enable_external_file_cache = false",
                    "allowed_directories = [%s, %s]".formatted(Duck.literal(disk.root()), Duck.literal(files)),
                    "enable_external_access = false")) {
                statement.execute("SET GLOBAL " + setting);
            }
        }
        return connection;
    }
}
