package dev.rekindle.sql;

import com.google.common.base.Ascii;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The session settings that a query may carry, in lower case. */
public final class SettingNames {
    private static final Pattern CUSTOM = Pattern.compile("[a-z_][a-z0-9_$]*+(\\.[a-z_][a-z0-9_$]*+)++");
    private static final Set<String> BUILT_IN = Words.of("""
            role timezone search_path datestyle intervalstyle extra_float_digits bytea_output lc_monetary lc_numeric
            lc_time default_text_search_config timezone_abbreviations xmlbinary xmloption array_nulls row_security
            transform_null_equals application_name work_mem jit max_parallel_workers_per_gather""");

    private SettingNames() {}

    public static void require(String name) {
        if (!isBuiltIn(name) && !CUSTOM.matcher(name).matches()) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST,
                    "42704",
                    "The setting \"%s\" cannot be set. Use a custom one such as app.store, or one of: %s."
                            .formatted(Ascii.truncate(name, 80, "..."), String.join(", ", new TreeSet<>(BUILT_IN))),
                    null);
        }
    }

    public static boolean isBuiltIn(String name) {
        return BUILT_IN.contains(name);
    }
}
