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
 * A {@code postgresql://} URL.
 *
 * @param password empty if it has none
 */
public record SourceUrl(
        String host, int port, String database, String user, String password, Map<String, String> options) {
    private static final String FORM = "postgresql://user:password@host:port/database";
    private static final List<String> OPTIONS =
            List.of("user", "password", "sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword");
    private static final List<String> SSL_MODES = List.of("disable", "prefer", "require", "verify-ca", "verify-full");
    private static final Pattern AUTHORITY =
            Pattern.compile("(?:([^:@]*)(?::(.*))?@)?(\\[[^]]+]|[^:@,]+)(?::(\\d{1,5}))?");

    /** A refusal names the fault and never quotes the URL, which may hold a password. */
    public static SourceUrl parse(String url) {
        URI uri;
        try {
            uri = new URI(url.strip().replaceFirst("^jdbc:", ""));
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("the URL has a character that must be percent-encoded");
        }
        var authority = AUTHORITY.matcher(Strings.nullToEmpty(uri.getRawAuthority()));
        if (!List.of("postgresql", "postgres").contains(Ascii.toLowerCase(String.valueOf(uri.getScheme())))
                || !authority.matches()
                || uri.getRawFragment() != null
                || uri.getPath().length() < 2) {
            throw new IllegalArgumentException(
                    "the URL must look like " + FORM + ", with any / ? # or % in the password percent-encoded");
        }
        Map<String, String> options = options(Strings.nullToEmpty(uri.getRawQuery()));
        String user = Objects.requireNonNullElse(options.remove("user"), decode(authority.group(1)));
        int port = authority.group(4) == null ? 5432 : Integer.parseInt(authority.group(4));
        if (user.isEmpty() || port > 65_535) {
            throw new IllegalArgumentException("the URL needs a user and a valid port, as in " + FORM);
        }
        String option = Strings.nullToEmpty(options.remove("password"));
        String password = option.isEmpty() ? decode(authority.group(2)) : option;
        return new SourceUrl(authority.group(3), port, uri.getPath().substring(1), user, password, Map.copyOf(options));
    }

    public boolean holdsSecret() {
        return !password.isEmpty() || options.containsKey("sslpassword");
    }

    /** Whether the same password is due to the same server. */
    public boolean isSameLoginAs(SourceUrl other) {
        return host.equals(other.host) && port == other.port && user.equals(other.user);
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

    private static Map<String, String> options(String query) {
        Map<String, String> options = new HashMap<>();
        for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
            if (parts.size() != 2 || !OPTIONS.contains(parts.get(0))) {
                throw new IllegalArgumentException("the URL may have only these options: " + OPTIONS);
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
        return host + ":" + port + "/" + database;
    }
}
