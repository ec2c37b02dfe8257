package dev.rekindle.sources.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a PostgreSQL database is and how to log in, from a {@code postgresql://} URL. */
public record Address(
        String host, int port, String database, String user, String password, Map<String, String> options) {
    private static final String FORM = "postgresql://user:password@host:port/database";
    private static final List<String> OPTIONS =
            List.of("user", "password", "sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword");
    private static final List<String> SSL_MODES = List.of("disable", "prefer", "require", "verify-ca", "verify-full");
    private static final Pattern AUTHORITY =
            Pattern.compile("(?:([^:@]*)(?::(.*))?@)?(\\[[^]]+]|[^:@,]+)(?::(\\d{1,5}))?");

    /** A refusal names the fault and never quotes the URL, which holds a password. */
    public static Address parse(String url) {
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
        String user = options.getOrDefault("user", decode(authority.group(1)));
        int port = authority.group(4) == null ? 5432 : Integer.parseInt(authority.group(4));
        if (user.isEmpty() || port > 65_535) {
            throw new IllegalArgumentException("the URL needs a user and a valid port, as in " + FORM);
        }
        String password = options.getOrDefault("password", decode(authority.group(2)));
        return new Address(authority.group(3), port, uri.getPath().substring(1), user, password, options);
    }

    String sslMode() {
        return options.getOrDefault("sslmode", "prefer");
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
        return Map.copyOf(options);
    }

    private static String decode(@Nullable String part) {
        return URLDecoder.decode(Strings.nullToEmpty(part).replace("+", "%2B"), UTF_8);
    }

    @Override
    public String toString() {
        return host + ":" + port + "/" + database;
    }
}
