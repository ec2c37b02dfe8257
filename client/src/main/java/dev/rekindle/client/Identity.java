package dev.rekindle.client;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who a token stands for. */
public record Identity(String name, boolean administrator, List<String> groups, Map<String, List<String>> attributes) {
    /** An API token, without its text. {@code expiresAt} is an ISO 8601 instant. */
    public record Token(
            String name,
            String user,
            String expiresAt,
            @Nullable String description) {}

    /** One that was just made. Its text cannot be had again. */
    public record NewToken(String name, String token, String expiresAt) {
        @Override
        public String toString() {
            return "Token/" + name;
        }
    }
}
