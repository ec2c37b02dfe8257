package dev.rekindle.core.query;

import com.google.common.base.Ascii;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's text form of arrays. */
public final class ArrayText {
    private static final Pattern ITEM =
            Pattern.compile("\\G(?:^\\{|,)(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\"\\\\,{}]++))", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    private ArrayText() {}

    /** An array of one dimension. */
    public static String of(Collection<String> values) {
        return values.stream().map(ArrayText::element).collect(Collectors.joining(",", "{", "}"));
    }

    /** Reads an array of one dimension. */
    public static List<@Nullable String> items(String array) {
        List<@Nullable String> items = new ArrayList<>();
        var item = ITEM.matcher(array);
        int end = 1;
        while (array.startsWith("{") && item.find()) {
            String bare = item.group(2) == null ? null : item.group(2).strip();
            items.add(
                    bare == null
                            ? ESCAPE.matcher(item.group(1)).replaceAll("$1")
                            : Ascii.equalsIgnoreCase(bare, "null") ? null : bare);
            end = item.end();
        }
        if (!array.startsWith("{") || !array.substring(end).equals("}")) {
            throw new RekindleException(
                    ErrorCode.QUERY_REJECTED,
                    "22P02",
                    "A parameter of ANY or ALL must be an array of one dimension.",
                    null);
        }
        return items;
    }

    /** Quotes one element. */
    public static String element(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
