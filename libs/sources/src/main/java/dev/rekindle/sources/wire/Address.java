package dev.rekindle.sources.wire;

import dev.rekindle.core.source.SourceUrl;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Where a PostgreSQL database is and how to log in.
 *
 * @param secret asked for the password by each new connection that needs one. It may block.
 */
public record Address(SourceUrl url, Supplier<String> secret) {
    private record InUrl(SourceUrl url) implements Supplier<String> {
        @Override
        public String get() {
            return url.password();
        }
    }

    public static Address parse(String url) {
        return of(SourceUrl.parse(url));
    }

    public static Address of(SourceUrl url) {
        return new Address(url, new InUrl(url));
    }

    public String host() {
        return url.host();
    }

    public int port() {
        return url.port();
    }

    public String database() {
        return url.database();
    }

    public String user() {
        return url.user();
    }

    public Map<String, String> options() {
        return url.options();
    }

    public String password() {
        return secret.get();
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
