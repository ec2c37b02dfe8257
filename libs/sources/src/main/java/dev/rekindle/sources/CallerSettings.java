package dev.rekindle.sources;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sql.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The session settings that a request may carry. Each is part of the key, and lasts for one transaction. */
final class CallerSettings {
    private static final Pattern CUSTOM = Pattern.compile("[a-z_][a-z0-9_$]*+(\\.[a-z_][a-z0-9_$]*+)++");
    private static final Set<String> ALLOWED = Words.of("""
            role timezone search_path datestyle intervalstyle extra_float_digits bytea_output lc_monetary lc_numeric
            lc_time default_text_search_config timezone_abbreviations xmlbinary xmloption array_nulls row_security
            transform_null_equals application_name work_mem jit max_parallel_workers_per_gather""");

    private CallerSettings() {}

    static void check(Map<String, String> settings) {
        for (String name : settings.keySet()) {
            if (!ALLOWED.contains(name) && !CUSTOM.matcher(name).matches()) {
                throw new RekindleException(
                        ErrorCode.INVALID_REQUEST,
                        "42704",
                        "The setting \"%s\" cannot be set. Use a custom one such as app.store, or one of: %s."
                                .formatted(Ascii.truncate(name, 80, "..."), String.join(", ", new TreeSet<>(ALLOWED))),
                        null);
            }
        }
    }

    static Set<String> customNames(Map<String, String> settings) {
        return Set.copyOf(Sets.difference(settings.keySet(), ALLOWED));
    }

    /** The role comes last, so that the others are set with the connection's own rights. */
    static List<Command> commands(Map<String, String> settings) {
        return settings.entrySet().stream()
                .sorted(Comparator.comparing(setting -> setting.getKey().equals("role")))
                .map(setting -> Command.set(setting.getKey(), setting.getValue()))
                .toList();
    }
}
