package dev.rekindle.datasets;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.TableShape;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** A connection to this process's DuckDB for datasets, in UTC. It reaches their files, so run only trusted SQL on it. */
public final class Duck implements AutoCloseable {
    private final DuckDBConnection connection;
    private final Cancellation cancellation;
    private volatile @Nullable Statement running;

    /** Reads the row that a result set is at. */
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    Duck(DuckDBConnection connection, Cancellation cancellation) {
        this.connection = connection;
        this.cancellation = cancellation;
        cancellation.onCancel(why -> interrupt());
    }

    /** Starts a DuckDB in memory that loads no extension, and reaches no file outside these folders and its own for spilling. */
    public static DuckDBConnection start(long memory, Path spill, List<Path> folders) throws SQLException {
        Properties options = new Properties();
        options.putAll(Map.of(
                DuckDBDriver.JDBC_STREAM_RESULTS,
                "true",
                "autoinstall_known_extensions",
                "false",
                "autoload_known_extensions",
                "false",
                "memory_limit",
                memory + "B",
                "temp_directory",
                spill.toString()));
        DuckDBConnection connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
        try (Statement statement = connection.createStatement()) {
            for (String setting : List.of(
                    "TimeZone = 'UTC'",
                    "enable_external_file_cache = false",
                    "allowed_directories = ["
                            + folders.stream().map(Duck::literal).collect(Collectors.joining(", ")) + "]",
                    "enable_external_access = false")) {
                statement.execute("SET GLOBAL " + setting);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    public static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String quoted(List<String> names) {
        return names.stream().map(Duck::quoted).collect(Collectors.joining(", "));
    }

    public static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    /** The columns as CREATE TABLE takes them, without constraints. */
    public static String definitions(TableShape shape) {
        return shape.columns().stream()
                .map(column -> quoted(column.name()) + " " + column.type())
                .collect(Collectors.joining(", "));
    }

    /** For appenders and streamed results. Temporary tables are this connection's own, and others are shared. */
    public DuckDBConnection connection() {
        return connection;
    }

    public void execute(String sql) {
        query(sql, row -> true);
    }

    public <T> List<T> query(String sql, RowMapper<T> mapper) {
        List<T> rows = new ArrayList<>();
        forEach(sql, row -> rows.add(mapper.map(row)));
        return rows;
    }

    /** Streams the rows. */
    public void forEach(String sql, RowMapper<?> action) {
        try (Statement statement = connection.createStatement()) {
            running = statement;
            cancellation.throwIfCancelled();
            if (statement.execute(sql)) {
                try (ResultSet result = statement.getResultSet()) {
                    while (result.next()) {
                        action.map(result);
                    }
                }
            }
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            running = null;
        }
    }

    /** Even after a cancellation. */
    void rollBack() {
        try (Statement statement = connection.createStatement()) {
            statement.execute("ROLLBACK");
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** DuckDB's type for each column of a query, in order. */
    public Map<String, String> describe(String select) {
        Map<String, String> types = new LinkedHashMap<>();
        query("DESCRIBE SELECT * FROM (" + select + "\n)", row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(column -> types.put(column.getKey(), column.getValue()));
        return types;
    }

    /** The shape that holds a query's rows. */
    public TableShape shapeOf(String select, List<String> key) {
        List<TableShape.Field> columns = new ArrayList<>();
        describe(select).forEach((name, type) -> columns.add(new TableShape.Field(name, holding(name, type), false)));
        try {
            return new TableShape(columns, key);
        } catch (IllegalArgumentException e) {
            throw new RekindleException(ErrorCode.INVALID_DEFINITION, String.valueOf(e.getMessage()));
        }
    }

    /** Says what went wrong without DuckDB's echo of the statement, which has paths in it. */
    public RekindleException failure(SQLException cause) {
        cancellation.throwIfCancelled();
        String line = String.valueOf(cause.getMessage())
                .lines()
                .filter(text -> !text.contains("pending query result"))
                .findFirst()
                .orElse("")
                .replaceFirst("^Error: ", "");
        if (line.startsWith("Out of Memory")) {
            return failure(ErrorCode.OVERLOADED, "This needs more memory than rekindle.datasets.memory allows.", cause);
        }
        if (line.startsWith("IO Error")) {
            return failure(ErrorCode.STORE_UNAVAILABLE, "A dataset's file could not be read or written.", cause);
        }
        boolean data = line.startsWith("Conversion") || line.startsWith("Invalid Input");
        return failure(data ? ErrorCode.BAD_DATA : ErrorCode.QUERY_REJECTED, line, cause);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private static RekindleException failure(ErrorCode code, String message, SQLException cause) {
        return new RekindleException(code, code.sqlState(), message, cause);
    }

    private static ColumnType holding(String column, String type) {
        String wider =
                switch (type.replaceFirst("\\(.*\\)$", "")) {
                    case "TINYINT", "UTINYINT" -> "smallint";
                    case "USMALLINT" -> "integer";
                    case "UINTEGER" -> "bigint";
                    case "UBIGINT", "HUGEINT", "UHUGEINT" -> "decimal(38)";
                    case "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> "timestamp";
                    case "ENUM" -> "text";
                    default -> type;
                };
        return ColumnType.parse(wider)
                .orElseThrow(() -> new RekindleException(
                        ErrorCode.INVALID_DEFINITION,
                        "A dataset cannot hold column %s, of type %s. Cast it to one of %s."
                                .formatted(column, type, ColumnType.NAMES)));
    }

    /** Again and again, since a cancel that comes just before the statement starts is lost. */
    private void interrupt() {
        Statement statement = running;
        if (statement != null) {
            CompletableFuture.runAsync(() -> cancel(statement));
            CompletableFuture.delayedExecutor(100, MILLISECONDS).execute(this::interrupt);
        }
    }

    private static boolean cancel(Statement statement) {
        try {
            statement.cancel();
            return true;
        } catch (SQLException closed) {
            return false;
        }
    }
}
