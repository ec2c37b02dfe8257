package dev.rekindle.sql.footprint;

import dev.rekindle.sql.footprint.Constant.Element;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the constants of a query whose source cannot be asked what they mean. Only those are read that MySQL and DuckDB both
 * compare exactly with a column of the type. Anything else might be rounded, or make the column's values into floats.
 */
final class Literals {
    private static final Pattern NUMBER = Pattern.compile("(- )?\\d{1,18}(\\.\\d{1,18})?");
    private static final Pattern WHOLE = Pattern.compile("'?([1-9]\\d{0,14})'?");
    private static final Pattern QUOTED_WHOLE = Pattern.compile("'(-?\\d{1,15})'");
    private static final Pattern TEXT = Pattern.compile("'((?:[^'\\\\]++|'')*+)'");
    private static final Pattern TYPED = Pattern.compile(
            "(date|timestamp) ('[^']*')|date \\( ('[^']*') \\)|cast \\( (?:date )?('[^']*') as (date|timestamp) \\)|('[^']*') :: (date|timestamp)");
    private static final Pattern DAY = Pattern.compile("'([1-9]\\d{3}-\\d\\d-\\d\\d)(?:[ T]00:00:00(?:\\.0{1,6})?)?'");
    /** A column with fewer decimals might round any other fraction to a value that it holds. */
    private static final Pattern TIME = Pattern.compile(
            "'([1-9]\\d{3}-\\d\\d-\\d\\d[ T](?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.(?:0{1,6}|9{3,6}))?)'");

    private Literals() {}

    /** For a constant's tokens, with spaces between them. */
    static @Nullable Element read(String sql, SqlType against) {
        boolean truth = sql.equals("true") || sql.equals("false");
        return switch (against) {
            case INTEGER ->
                truth
                        ? new Element("numeric", sql.equals("true") ? "1" : "0")
                        : sql.startsWith("'") ? matched(QUOTED_WHOLE, sql, "numeric") : number(sql);
            case NUMERIC -> number(sql);
            case DATE_PART -> matched(WHOLE, sql, "numeric");
            case BOOLEAN -> truth ? new Element("boolean", sql) : null;
            case DATE, TIMESTAMP, TIMESTAMPTZ -> time(sql, against != SqlType.DATE);
            case TEXT, SORTED_TEXT, PADDED_TEXT, CASELESS_TEXT -> matched(TEXT, sql, "text");
            case UUID, ENUM, OTHER, COMPOSITE -> null;
        };
    }

    private static @Nullable Element number(String sql) {
        return NUMBER.matcher(sql).matches() ? new Element("numeric", sql.replace(" ", "")) : null;
    }

    private static @Nullable Element time(String sql, boolean hasClock) {
        boolean typed = TYPED.matcher(sql).matches();
        String quoted = typed ? sql.substring(sql.indexOf('\''), sql.lastIndexOf('\'') + 1) : sql;
        Element day = matched(DAY, quoted, "date");
        return day != null || !hasClock || (typed && sql.contains("date"))
                ? day
                : matched(TIME, quoted, "timestamp without time zone");
    }

    private static @Nullable Element matched(Pattern pattern, String sql, String type) {
        var match = pattern.matcher(sql);
        return match.matches() ? new Element(type, match.group(1).replace("''", "'")) : null;
    }
}
