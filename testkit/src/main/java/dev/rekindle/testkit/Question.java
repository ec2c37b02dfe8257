package dev.rekindle.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The body of a {@code POST /v1/query}. */
public record Question(String source, String sql, Map<String, String> settings, boolean strict) {
    /** Asks the source {@code shop}. */
    public static Question of(String sql) {
        return new Question("shop", sql, Map.of(), false);
    }

    public Question to(String otherSource) {
        return new Question(otherSource, sql, settings, strict);
    }

    public Question with(String setting, String value) {
        Map<String, String> more = new HashMap<>(settings);
        more.put(setting, value);
        return new Question(source, sql, Map.copyOf(more), strict);
    }

    public Question strict(boolean isStrict) {
        return new Question(source, sql, settings, isStrict);
    }

    public String json() {
        Map<String, Object> body = new HashMap<>(Map.of("source", source, "sql", sql, "settings", settings));
        if (strict) {
            body.put("consistency", "strict");
        }
        return Json.write(body);
    }

    /** For a client that writes to a socket itself. Each further header is a whole line. */
    public byte[] httpRequest(String token, String... headers) {
        String body = json();
        String further = Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining());
        return "POST /v1/query HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%sContent-Length: %s\r\n\r\n%s"
                .formatted(token, further, body.getBytes(UTF_8).length, body)
                .getBytes(UTF_8);
    }
}
