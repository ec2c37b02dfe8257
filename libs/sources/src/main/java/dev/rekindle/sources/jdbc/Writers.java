package dev.rekindle.sources.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rekindle.sources.wire.Address;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;

/** Opens connections that can write. They are for target databases, and never for a source's address. */
public final class Writers {
    public static final String APPLICATION = "rekindle-target";

    private Writers() {}

    /** Each statement commits by itself. {@code drivers} is the folder of JDBC drivers. */
    public static Connection open(Address address, Path drivers) throws SQLException {
        Connection connection =
                switch (address.url().dialect()) {
                    case POSTGRESQL -> postgres(address);
                    case MYSQL -> MySqlSession.open(address);
                    case DUCKDB, UNKNOWN -> StandardSession.open(address, drivers);
                };
        connection.setAutoCommit(true);
        return connection;
    }

    private static Connection postgres(Address address) throws SQLException {
        Properties options = new Properties();
        options.putAll(address.options());
        options.putAll(Map.of(
                "user",
                address.user(),
                "password",
                address.password(),
                "sslmode",
                address.url().sslMode(),
                "ApplicationName",
                APPLICATION,
                "reWriteBatchedInserts",
                "true",
                "tcpKeepAlive",
                "true",
                "loginTimeout",
                "10"));
        String url = "jdbc:postgresql://%s:%d/%s"
                .formatted(address.host(), address.port(), URLEncoder.encode(address.database(), UTF_8));
        return requireNonNull(new Driver().connect(url, options));
    }
}
