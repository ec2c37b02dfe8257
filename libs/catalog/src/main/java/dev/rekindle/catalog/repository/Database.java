package dev.rekindle.catalog.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.zaxxer.hikari.HikariDataSource;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;

/**
 * The repository's database, embedded H2 or PostgreSQL. It is opened and migrated on first use, so a process can start
 * without it. Every method blocks. Never interrupt a thread in one: that closes H2's file.
 */
public final class Database implements AutoCloseable {
    private static final int CONNECTIONS = 6;
    private static final String DUPLICATE = "23505";

    private final HikariDataSource pool;
    private final Jdbi jdbi;
    private final boolean embedded;
    private volatile boolean migrated;

    private Database(String driver, String url, Map<String, String> properties, boolean embedded) {
        this.embedded = embedded;
        pool = new HikariDataSource();
        pool.setPoolName("rekindle-repository");
        pool.setDriverClassName(driver);
        pool.setJdbcUrl(url);
        properties.forEach(pool::addDataSourceProperty);
        pool.setMaximumPoolSize(CONNECTIONS);
        pool.setMinimumIdle(1);
        pool.setConnectionTimeout(3_000);
        pool.setValidationTimeout(1_000);
        if (embedded) {
            // H2 closes with its last connection.
            pool.setMaxLifetime(0);
        }
        jdbi = Jdbi.create(pool);
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
    }

    /** In files whose names start with the path. Only one process can have it open. */
    public static Database embedded(Path file) {
        String path = file.toAbsolutePath().toString();
        Preconditions.checkArgument(!path.contains(";"), "the path of an embedded repository cannot hold a semicolon");
        return new Database(
                "org.h2.Driver",
                "jdbc:h2:file:" + path
                        + ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;LOCK_TIMEOUT=15000;CACHE_SIZE=8192",
                Map.of(),
                true);
    }

    /** {@code options} are the JDBC driver's, with the user and the password. */
    public static Database postgres(String host, int port, String database, Map<String, String> options) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "ApplicationName", "rekindle-repository",
                "connectTimeout", "3",
                "loginTimeout", "3",
                "socketTimeout", "30",
                "reWriteBatchedInserts", "true",
                "logServerErrorDetail", "false"));
        properties.putAll(options);
        String url = "jdbc:postgresql://%s:%d/%s".formatted(host, port, URLEncoder.encode(database, UTF_8));
        return new Database("org.postgresql.Driver", url, properties, false);
    }

    /** Each statement commits by itself. */
    public <T> T run(Function<Handle, T> work) {
        try {
            if (!migrated) {
                migrate();
            }
            return jdbi.withHandle(work::apply);
        } catch (JdbiException | FlywayException e) {
            throw new RekindleException(
                    ErrorCode.REPOSITORY_UNAVAILABLE,
                    ErrorCode.REPOSITORY_UNAVAILABLE.sqlState(),
                    "The repository is not available. The service's log says why.",
                    e);
        }
    }

    /** Every statement sees the same moment. */
    public <T> T read(Function<Handle, T> work) {
        return run(handle -> handle.inTransaction(
                embedded ? TransactionIsolationLevel.SERIALIZABLE : TransactionIsolationLevel.REPEATABLE_READ,
                work::apply));
    }

    /** One transaction, which is on disk when this returns. A process that freezes in it soon loses its locks. */
    public <T> T write(Function<Handle, T> work) {
        return run(handle -> {
            T result = handle.inTransaction(TransactionIsolationLevel.READ_COMMITTED, transaction -> {
                if (!embedded) {
                    transaction.execute("SET LOCAL idle_in_transaction_session_timeout = '15s'");
                    transaction.execute("SET LOCAL lock_timeout = '25s'");
                }
                return work.apply(transaction);
            });
            if (embedded) {
                handle.execute("CHECKPOINT SYNC");
            }
            return result;
        });
    }

    /** The one clock that all processes share. */
    public static Instant now(Handle handle) {
        return handle.select("SELECT CURRENT_TIMESTAMP")
                .map((row, context) -> row.getObject(1, OffsetDateTime.class).toInstant())
                .one();
    }

    /** Bound as it is, since a {@code Timestamp} passes through the JVM's time zone. */
    public static Argument time(Instant time) {
        return (position, statement, context) -> statement.setObject(position, time.atOffset(ZoneOffset.UTC));
    }

    /** PostgreSQL refuses a NUL. */
    public static String fitted(String text, int length) {
        return Ascii.truncate(text, length, "...").replace('\0', '?');
    }

    /** Empty if the call failed because another had just taken a unique key. */
    public static <T> Optional<T> unlessDuplicate(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (RekindleException e) {
            if (Throwables.getCausalChain(e).stream()
                    .anyMatch(cause -> cause instanceof SQLException sql && DUPLICATE.equals(sql.getSQLState()))) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Why a call failed, fit for the log: H2's messages go on to quote the statement. */
    public static String reason(RuntimeException failure) {
        return Lists.reverse(Throwables.getCausalChain(failure)).stream()
                .filter(cause -> cause instanceof SQLException || cause instanceof FlywayException)
                .findFirst()
                .orElse(failure)
                .toString()
                .lines()
                .findFirst()
                .orElse("");
    }

    @Override
    public void close() {
        pool.close();
    }

    private synchronized void migrate() {
        if (migrated) {
            return;
        }
        Flyway.configure(Database.class.getClassLoader())
                .dataSource(pool)
                .locations("classpath:db/repository")
                .failOnMissingLocations(true)
                .table("rekindle_migrations")
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .placeholders(Map.of("identifier", UUID.randomUUID().toString()))
                .load()
                .migrate();
        if (embedded) {
            // The file's lock shows that no other node is left.
            jdbi.useHandle(handle -> {
                handle.execute("DELETE FROM rekindle_nodes");
                handle.execute("DELETE FROM rekindle_workers");
            });
        }
        migrated = true;
    }
}
