package dev.rekindle.sources.jdbc;

import dev.rekindle.core.source.Dialect;
import dev.rekindle.sources.SourceSettings;
import java.nio.file.Path;
import java.sql.SQLException;

/** A kind of database. */
public interface Product {
    /** Opens a connection that can only read. */
    JdbcSession connect(SourceSettings settings) throws SQLException;

    /** {@code drivers} is the folder with the jars for a database of an unknown dialect. */
    static Product of(Dialect dialect, Path drivers) {
        return switch (dialect) {
            case MYSQL -> MySqlSession::connect;
            case DUCKDB -> DuckDbSession::connect;
            case UNKNOWN, POSTGRESQL -> settings -> StandardSession.connect(settings, drivers);
        };
    }
}
