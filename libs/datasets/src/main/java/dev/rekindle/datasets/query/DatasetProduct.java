package dev.rekindle.datasets.query;

import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.Datasets;
import dev.rekindle.datasets.Duck;
import dev.rekindle.datasets.Version;
import dev.rekindle.sources.SourceSettings;
import dev.rekindle.sources.jdbc.JdbcSession;
import dev.rekindle.sources.jdbc.Product;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A dataset as a kind of database, whose name is the source's. Each query has a DuckDB of its own, on the version that is
 * current as it starts.
 *
 * @param declared the tables that are there, and empty, even before they are published
 * @param memory the most bytes that one query may use before it spills to disk
 */
public record DatasetProduct(Supplier<Datasets> datasets, Map<String, TableShape> declared, long memory)
        implements Product {
    /** The most that a query may spill, as a multiple of its memory. DuckDB's own limit is nearly the whole disk. */
    private static final int SPILL = 32;

    @Override
    public JdbcSession connect(SourceSettings settings) throws SQLException {
        Datasets home = datasets.get();
        Version version = home.open(settings.name());
        Connection connection = null;
        try {
            connection = Duck.start(
                    memory,
                    home.disk().newPath(),
                    List.of(home.folderOf(version.head().id())));
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET max_temp_directory_size = '" + SPILL * memory + "B'");
            }
            return new DatasetSession(
                    connection, home, version, version.manifest().tablesWith(declared));
        } catch (SQLException | RuntimeException e) {
            version.close();
            if (connection != null) {
                connection.close();
            }
            throw e;
        }
    }
}
