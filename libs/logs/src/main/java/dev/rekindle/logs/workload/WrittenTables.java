package dev.rekindle.logs.workload;

import com.google.common.base.Splitter;
import dev.rekindle.core.footprint.TableName;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the tables that a write names. What a function, a trigger or a rule writes does not show. */
final class WrittenTables {
    private static final String NAME = "(?:\"[^\"]++\"|`[^`]++`|[\\p{L}\\p{N}_$]++)";
    private static final String TABLE = NAME + "(?:\\." + NAME + "){0,2}";
    private static final Pattern NOT_CODE = Pattern.compile("(?s)'[^']*+'|--[^\\n]*+|/\\*.*?\\*/");
    private static final Pattern TARGET = Pattern.compile("""
            (?ix) \\b (?: (?:insert|replace|merge) \\s+ (?:ignore\\s+)? into | delete\\s+from | ^copy | into\\s+table
              | (?<!do\\s|for\\s|key\\s|then\\s|on\\s) update | truncate (?:\\s+table)?
              | (?:refresh|alter|drop) \\s+ (?:table|(?:materialized\\s+)?view) (?:\\s+concurrently|\\s+if\\s+exists)? )
            \\s+ (?:only\\s+)? (""" + TABLE + "(?:\\s*,\\s*" + TABLE + "){0,50})");

    /** A table is named near the start, even in a bulk insert. */
    private static final int SEARCHED = 16 * 1024;

    private WrittenTables() {}

    /** As they are spelt, for {@link TableName#calledAnyOf}. */
    static List<String> of(String sql, int start, int end) {
        String code = NOT_CODE.matcher(sql.substring(start, Math.min(end, start + SEARCHED)))
                .replaceAll(" ");
        return TARGET.matcher(code)
                .results()
                .flatMap(target -> Splitter.on(',')
                        .trimResults()
                        .splitToStream(target.group(1).replace("`", "")))
                .toList();
    }
}
