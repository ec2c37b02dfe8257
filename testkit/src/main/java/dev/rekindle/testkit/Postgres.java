package dev.rekindle.testkit;

import static java.nio.file.StandardOpenOption.APPEND;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway server on loopback, set up as an operator would for Rekindle: the database {@code shop} belongs to
 * {@code app}, who may replicate but is no superuser.
 *
 * <p>Sessions opened here are left out of {@code pg_stat_statements}, so {@link #calls} counts Rekindle's work alone.
 */
public final class Postgres implements AutoCloseable {
    private static final String SETTINGS = """
            listen_addresses = '127.0.0.1'
            unix_socket_directories = ''
            wal_level = logical
            shared_preload_libraries = 'pg_stat_statements'
            max_connections = 200
            timezone = 'UTC'
            fsync = off
            """;

    private final int port = Ports.free();
    private final String password;
    private final String superuserPassword;
    private final Scratch scratch = Scratch.create("postgres");
    private final Path data = scratch.path().resolve("data");
    private final Path log = scratch.path().resolve("log");
    private final PostgresPrograms programs;
    private final Cleanup cleanup;

    private interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    private Postgres(String password, String superuserPassword) {
        this.password = password;
        this.superuserPassword = superuserPassword;
        Unchecked.run(() -> Files.writeString(scratch.path().resolve("password"), superuserPassword));
        programs = new PostgresPrograms(scratch.path());
        cleanup = Cleanup.register(this::destroy);
    }

    /** The lines are added to {@code postgresql.conf}, and override the defaults. Benchmarks need {@code fsync = on}. */
    public static Postgres start(String... extraConfLines) {
        Postgres postgres =
                new Postgres(UUID.randomUUID().toString(), UUID.randomUUID().toString());
        postgres.initialise(List.of(extraConfLines));
        return postgres;
    }

    public int port() {
        return port;
    }

    public int majorVersion() {
        return (int) number("SELECT current_setting('server_version_num')::int / 10000");
    }

    public String url() {
        return urlThrough(port);
    }

    /** For a proxy in front of this server. */
    public String urlThrough(int proxyPort) {
        return "postgresql://app:%s@%s/shop".formatted(password, Ports.address(proxyPort));
    }

    /** Acts as {@code app}. */
    public Connection connect() {
        // Only a superuser may switch off the statement count.
        Connection connection = connectAsSuperuser();
        Unchecked.run(() -> Sql.execute(connection, "SET SESSION AUTHORIZATION app"));
        return connection;
    }

    /** As {@link #connect}, but nothing commits until the caller says so. */
    public Connection begin() {
        Connection connection = connect();
        Unchecked.run(() -> connection.setAutoCommit(false));
        return connection;
    }

    public Connection connectAsSuperuser() {
        return connectAsSuperuser("shop");
    }

    /** Speaks the replication protocol, as {@code app}. */
    public Connection connectForReplication() {
        Properties properties = new Properties();
        properties.setProperty("replication", "database");
        properties.setProperty("assumeMinServerVersion", "10");
        properties.setProperty("preferQueryMode", "simple");
        return open("shop", "app", password, properties);
    }

    public void execute(String sql) {
        executeAndClose(connect(), sql);
    }

    /** A text file, by its path in the data directory. */
    public String readFile(String path) {
        return Unchecked.get(() -> Files.readString(data.resolve(path)));
    }

    public void executeAsSuperuser(String sql) {
        executeAndClose(connectAsSuperuser(), sql);
    }

    public List<List<@Nullable String>> query(String sql) {
        return using(connect(), connection -> Sql.query(connection, sql));
    }

    /** The first cell of the first row, read as superuser so that the statistics views hide nothing. */
    public long number(String sql) {
        return using(connectAsSuperuser(), connection -> Sql.number(connection, sql));
    }

    /**
     * How often Rekindle has run statements that match, ignoring case. Merely planning one does not count. The server
     * replaces constants with {@code $n}, and keeps one text for statements that differ only in constants or aliases.
     */
    public long calls(String regex) {
        return number("""
                SELECT coalesce(sum(calls), 0) FROM statistics.pg_stat_statements
                WHERE query ~* %s AND query !~* '^\\s*(explain|prepare)'
                """.formatted(Sql.literal(regex)));
    }

    /** Waits until this many of Rekindle's queries with the text are running in the database. */
    public void awaitRunning(String text, int count) {
        String sql = """
                select count(*) from pg_stat_activity
                where application_name = 'rekindle' and state = 'active' and strpos(query, %s) > 0""";
        Patience.until(
                count + " queries are running",
                () -> number(sql.formatted(Sql.literal(text))),
                running -> running == count);
    }

    /** Waits until at least this many queries wait for a lock. */
    public void awaitBlocked(int queries) {
        Patience.until(
                queries + " queries wait for a lock",
                () -> number("select count(*) from pg_locks where not granted") >= queries);
    }

    /** Restarts it, offering TLS with this certificate. */
    public void serveTls(Authority.Issued issued) {
        // The server writes the files itself, since it takes only a key that its own user owns.
        Map.of("server.crt", issued.certificate(), "server.key", issued.key())
                .forEach((name, file) ->
                        executeAsSuperuser("COPY (SELECT string_to_table(%s, chr(10))) TO PROGRAM 'umask 077; cat > %s'"
                                .formatted(Sql.literal(Unchecked.get(() -> Files.readString(file))), name)));
        executeAsSuperuser("ALTER SYSTEM SET ssl = on");
        restart();
    }

    /** A fast shutdown, which fails if a replication client holds it up, and a start on the same port and data. */
    public void restart() {
        control("restart", "--mode=fast");
    }

    /** Stops it with no checkpoint. */
    public void crash() {
        control("stop", "--mode=immediate");
    }

    public void startAgain() {
        control("start", "--silent");
    }

    public void pause() {
        family().signal("STOP");
    }

    public void resume() {
        family().signal("CONT");
    }

    public Duration cpuTime() {
        return family().cpuTime();
    }

    /** A running copy that streams from this server. */
    public Postgres standby() {
        Postgres standby = new Postgres(password, superuserPassword);
        standby.programs.run(
                "pg_basebackup",
                "--dbname=" + superuserUrl(),
                "--pgdata=" + standby.data,
                "--write-recovery-conf",
                "--checkpoint=fast",
                "--no-manifest",
                "--no-sync");
        Unchecked.run(() ->
                Files.writeString(standby.data.resolve("postgresql.conf"), "port = " + standby.port + "\n", APPEND));
        standby.startAgain();
        return standby;
    }

    /** Returns once this standby has stopped replaying. */
    public void pauseReplay() {
        executeAsSuperuser("SELECT pg_wal_replay_pause()");
        Patience.until(
                "replay is paused", () -> number("SELECT (pg_get_wal_replay_pause_state() = 'paused')::int") == 1);
    }

    public void resumeReplay() {
        executeAsSuperuser("SELECT pg_wal_replay_resume()");
    }

    public void promote() {
        control("promote", "--silent");
    }

    /** Takes a backup of {@code shop} with {@code pg_dump}, in place of any earlier one. */
    public void dump() {
        programs.run(
                "pg_dump",
                "--format=custom",
                "--exclude-schema=statistics",
                "--extension=plpgsql",
                "--file=backup",
                url());
    }

    /** Drops {@code shop}, whoever is using it, and makes it again from the backup. */
    public void restore() {
        programs.run("dropdb", "--maintenance-db=" + superuserUrl(), "--force", "shop");
        programs.run("createdb", "--maintenance-db=" + superuserUrl(), "--owner=app", "shop");
        programs.run("pg_restore", "--single-transaction", "--dbname=" + url(), "backup");
    }

    @Override
    public void close() {
        cleanup.run();
    }

    private void initialise(List<String> extraConfLines) {
        programs.run(
                "initdb",
                "--pgdata=" + data,
                "--username=postgres",
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync");
        String settings = SETTINGS + "port = " + port + "\n" + String.join("\n", extraConfLines) + "\n";
        Unchecked.run(() -> Files.writeString(data.resolve("postgresql.conf"), settings, APPEND));
        control("start", "--silent");
        executeAndClose(
                connectAsSuperuser("postgres"), "CREATE ROLE app LOGIN REPLICATION PASSWORD " + Sql.literal(password));
        executeAndClose(connectAsSuperuser("postgres"), "CREATE DATABASE shop OWNER app");
        // Before version 15 that schema is the superuser's.
        executeAsSuperuser("ALTER SCHEMA public OWNER TO pg_database_owner");
        executeAsSuperuser("CREATE SCHEMA statistics; CREATE EXTENSION pg_stat_statements SCHEMA statistics");
    }

    private void control(String action, String option) {
        try {
            programs.run("pg_ctl", action, option, "--wait", "--pgdata=" + data, "--log=" + log);
        } catch (IllegalStateException e) {
            throw new IllegalStateException("PostgreSQL's log:\n" + Unchecked.get(() -> Files.readString(log)), e);
        }
    }

    private void destroy() {
        if (Files.exists(data.resolve("postmaster.pid"))) {
            resume();
            crash();
        }
        scratch.close();
    }

    private Family family() {
        String pid = Unchecked.get(() -> Files.readAllLines(data.resolve("postmaster.pid")))
                .get(0);
        return new Family(ProcessHandle.of(Long.parseLong(pid)).orElseThrow());
    }

    private String superuserUrl() {
        return "postgresql://postgres:%s@%s/postgres".formatted(superuserPassword, Ports.address(port));
    }

    private Connection connectAsSuperuser(String database) {
        Properties properties = new Properties();
        properties.setProperty("options", "-c pg_stat_statements.track=none");
        return open(database, "postgres", superuserPassword, properties);
    }

    private Connection open(String database, String user, String secret, Properties properties) {
        properties.setProperty("user", user);
        properties.setProperty("password", secret);
        properties.setProperty("ApplicationName", "testkit");
        String url = "jdbc:postgresql://%s/%s".formatted(Ports.address(port), database);
        return Unchecked.get(() -> DriverManager.getConnection(url, properties));
    }

    private static void executeAndClose(Connection connection, String sql) {
        using(connection, open -> {
            Sql.execute(open, sql);
            return true;
        });
    }

    private static <T> T using(Connection connection, Work<T> work) {
        return Unchecked.get(() -> {
            try (connection) {
                return work.on(connection);
            }
        });
    }
}
