package dev.rekindle.sources.wire;

import dev.rekindle.core.query.ArrayText;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One of Rekindle's own statements, whose few rows fit in memory.
 *
 * @param types null if the text is a constant, which sessions prepare and keep; otherwise its parameters' types
 */
public record Command(
        String sql, List<@Nullable String> params, @Nullable List<Integer> types) {
    /** A collection is passed as an array, and anything else as its text. */
    public static Command of(String sql, Object... params) {
        return new Command(sql, Arrays.stream(params).map(Command::text).toList(), null);
    }

    /** One whose text is made up for the occasion. */
    public static Command once(String sql, List<Integer> types, List<@Nullable String> params) {
        return new Command(sql, params, types);
    }

    /** Changes a setting until the transaction ends. */
    public static Command set(String name, String value) {
        return of("select pg_catalog.set_config($1, $2, true)", name, value);
    }

    private static String text(Object param) {
        if (param instanceof Collection<?> elements) {
            return elements.stream()
                    .map(element -> ArrayText.element(element.toString()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return param.toString();
    }
}
