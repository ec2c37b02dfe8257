package dev.rekindle.sources.jdbc;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's settings, as far as they mean anything on another kind of source. */
final class ClientSettings {
    private static final Pattern CALL = Pattern.compile("\\G(?:^select |, )pg_catalog\\.current_setting\\('(\\w+)'\\)");
    /** They describe the text in which values are given. */
    private static final Map<String, String> FIXED = Map.of(
            "server_version", "15.0",
            "server_version_num", "150000",
            "server_encoding", "UTF8",
            "integer_datetimes", "on",
            "max_identifier_length", "63",
            "datestyle", "ISO, MDY",
            "intervalstyle", "postgres",
            "search_path", "",
            "extra_float_digits", "1",
            "bytea_output", "hex");

    private ClientSettings() {}

    /** Returns the caller's zone, if it has one. A setting that cannot be honoured is refused, since rights may rest on it. */
    static @Nullable String zoneIn(Map<String, String> settings) {
        settings.forEach((name, value) -> {
            boolean harmless =
                    switch (name) {
                        case "timezone", "application_name" -> true;
                        case "datestyle" -> Ascii.toUpperCase(value).startsWith("ISO");
                        case "extra_float_digits" -> value.matches("[123]");
                        case "intervalstyle", "bytea_output" ->
                            Ascii.equalsIgnoreCase(value, FIXED.getOrDefault(name, ""));
                        default -> false;
                    };
            if (!harmless) {
                throw new RekindleException(
                        ErrorCode.UNSUPPORTED,
                        "Only a PostgreSQL source takes that value of \"%s\". This one takes TimeZone."
                                .formatted(Ascii.truncate(name, 80, "...")));
            }
        });
        return settings.get("timezone");
    }

    /** The names, if the statement is the one with which the PostgreSQL port learns its settings. Otherwise none. */
    static List<String> askedBy(Statement statement) {
        List<MatchResult> calls = CALL.matcher(statement.normalForm()).results().toList();
        return calls.isEmpty()
                        || calls.get(calls.size() - 1).end()
                                < statement.normalForm().length()
                ? List.of()
                : calls.stream().map(call -> call.group(1)).toList();
    }

    static List<String> values(List<String> names, String zone) {
        return Lists.transform(names, name -> name.equals("timezone") ? zone : FIXED.getOrDefault(name, ""));
    }
}
