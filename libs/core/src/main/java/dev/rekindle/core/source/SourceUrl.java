package dev.rekindle.core.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is, in one of the forms that {@code docs/sources.md} lists.
 *
 * @param host for an unknown dialect, the whole JDBC URL without its secrets
 * @param database for DuckDB, the file; for an unknown dialect, the whole JDBC URL
 * @param password empty if it has none
 */
public record SourceUrl(
        Dialect dialect,
        String host,
        int port,
        String database,
        String user,
        String password,
        Map<String, String> options) {
    private static final String FORM = "%s://user:password@host:port/database";
    private static final Map<Dialect, List<String>> OPTIONS = Map.of(
            Dialect.POSTGRESQL,
            List.of("user", "password", "sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword"),
            Dialect.MYSQL,
            List.of("user", "password", "sslmode", "sslrootcert", "sql_mode"),
            Dialect.DUCKDB,
            List.of("memory_limit", "threads", "allowed_directories"));
    private static final List<String> SSL_MODES = List.of("disable", "prefer", "require", "verify-ca", "verify-full");
    private static final Pattern SCHEME = Pattern.compile("(?i)(jdbc:)?([a-z][a-z0-9+_-]*):(.*)");
    private static final Pattern AUTHORITY =
            Pattern.compile("(?:([^:@]*)(?::(.*))?@)?(\\[[^]]+]|[^:@,]+)(?::(\\d{1,5}))?");
    private static final Pattern JDBC_USER = Pattern.compile("(?i)[?&;:]user=([^&;]*)");
    /** The ways in which drivers take a secret in their URLs. */
    private static final Pattern JDBC_SECRET = Pattern.compile(
            "(?i)(password|pwd|secret|token|key)=[^&;]*|(?<=//)[^/@?;]*:[^/@?;]*@|(?<=:)\\w+/[^/@?;]+@");

    /** A refusal names the fault and never quotes the URL, which may hold a password. */
    public static SourceUrl parse(String url) {
        var scheme = SCHEME.matcher(url.strip());
        String name = scheme.matches() ? Ascii.toLowerCase(scheme.group(2)) : "";
        return switch (name) {
            case "postgresql", "postgres" -> ofServer(Dialect.POSTGRESQL, "postgresql", scheme.group(3), 5432);
            case "mariadb", "mysql" -> ofServer(Dialect.MYSQL, name, scheme.group(3), 3306);
            case "duckdb" -> ofFile(scheme.group(3));
            default -> {
                if (name.isEmpty() || scheme.group(1) == null) {
                    throw new IllegalArgumentException("the URL must look like " + FORM.formatted("postgresql")
                            + ", or begin with mariadb:, mysql:, duckdb: or jdbc:");
                }
                yield ofDriver(url.strip());
            }
        };
    }

    private static SourceUrl ofServer(Dialect dialect, String scheme, String rest, int usualPort) {
        URI uri;
        try {
            uri = new URI(scheme + ":" + rest);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("the URL has a character that must be percent-encoded");
        }
        String form = FORM.formatted(scheme);
        var authority = AUTHORITY.matcher(Strings.nullToEmpty(uri.getRawAuthority()));
        if (!authority.matches()
                || uri.getRawFragment() != null
                || uri.getPath().length() < 2) {
            throw new IllegalArgumentException(
                    "the URL must look like " + form + ", with any / ? # or % in the password percent-encoded");
        }
        Map<String, String> options = options(dialect, Strings.nullToEmpty(uri.getRawQuery()));
        String user = Objects.requireNonNullElse(options.remove("user"), decode(authority.group(1)));
        int port = authority.group(4) == null ? usualPort : Integer.parseInt(authority.group(4));
        if (user.isEmpty() || port > 65_535) {
            throw new IllegalArgumentException("the URL needs a user and a valid port, as in " + form);
        }
        String option = Strings.nullToEmpty(options.remove("password"));
        String password = option.isEmpty() ? decode(authority.group(2)) : option;
        return new SourceUrl(
                dialect, authority.group(3), port, uri.getPath().substring(1), user, password, Map.copyOf(options));
    }

    private static SourceUrl ofFile(String rest) {
        List<String> parts = Splitter.on('?').limit(2).splitToList(rest.replaceFirst("^//", ""));
        String file = parts.get(0);
        if (file.isEmpty() || file.startsWith(":") || file.contains(";")) {
            throw new IllegalArgumentException(
                    "the URL must name a file with no ; in its path, as in duckdb:/data/shop.duckdb");
        }
        Map<String, String> options = options(Dialect.DUCKDB, parts.size() == 1 ? "" : parts.get(1));
        return new SourceUrl(Dialect.DUCKDB, "", 0, file, "", "", Map.copyOf(options));
    }

    private static SourceUrl ofDriver(String url) {
        var user = JDBC_USER.matcher(url);
        return new SourceUrl(
                Dialect.UNKNOWN,
                JDBC_SECRET.matcher(url).replaceAll(""),
                0,
                url,
                user.find() ? user.group(1) : "",
                "",
                Map.of());
    }

    /** Tells it from any other database, and holds no secret. */
    public List<String> place() {
        return List.of(host, dialect == Dialect.UNKNOWN ? "" : database, user);
    }

    public boolean holdsSecret() {
        return !password.isEmpty()
                || options.containsKey("sslpassword")
                || (dialect == Dialect.UNKNOWN && !host.equals(database));
    }

    /** Whether the same password is due to the same server. */
    public boolean isSameLoginAs(SourceUrl other) {
        return dialect == other.dialect && host.equals(other.host) && port == other.port && user.equals(other.user);
    }

    /** Unless the URL says otherwise, only a server on this machine may go unverified. */
    public String sslMode() {
        boolean local = isLoopback() && !options.containsKey("sslrootcert");
        return options.getOrDefault("sslmode", local ? "prefer" : "verify-full");
    }

    /** Judged from the text alone, since what a name resolves to is for others to decide. */
    private boolean isLoopback() {
        return Ascii.equalsIgnoreCase(host, "localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }

    private static Map<String, String> options(Dialect dialect, String query) {
        List<String> known = OPTIONS.getOrDefault(dialect, List.of());
        Map<String, String> options = new HashMap<>();
        for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
            if (parts.size() != 2 || !known.contains(parts.get(0))) {
                throw new IllegalArgumentException("the URL may have only these options: " + known);
            }
            options.put(parts.get(0), decode(parts.get(1)));
        }
        if (!SSL_MODES.contains(options.getOrDefault("sslmode", "prefer"))) {
            throw new IllegalArgumentException("sslmode must be one of " + SSL_MODES);
        }
        return options;
    }

    private static String decode(@Nullable String part) {
        return URLDecoder.decode(Strings.nullToEmpty(part).replace("+", "%2B"), UTF_8);
    }

    @Override
    public String toString() {
        return switch (dialect) {
            case POSTGRESQL, MYSQL -> host + ":" + port + "/" + database;
            case DUCKDB -> database;
            case UNKNOWN -> host.substring(0, host.indexOf(':', "jdbc:".length()) + 1);
        };
    }
}
