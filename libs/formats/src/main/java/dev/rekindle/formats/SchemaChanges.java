package dev.rekindle.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Finds what a statement in Debezium's schema changes may have redefined. Every word of a statement on tables is taken
 * for a table's name, which needs no grammar and covers both sides of a rename. Anything else may concern any result.
 */
final class SchemaChanges {
    private static final String WORD = "[\\w$#\\x{80}-\\x{10FFFF}]++";
    private static final Pattern WORDS = Pattern.compile(WORD);
    private static final Pattern QUOTED_WORD = Pattern.compile("`%1$s`|\"%1$s\"|\\[%1$s]".formatted(WORD));
    private static final Pattern ON_TABLES = Pattern.compile(
            // A comment that starts with ! or M! is run.
            "\\s*+(/\\*(?!M?!)[^*]*+\\*/\\s*+)?(truncate|(create|alter|drop|rename)\\s++"
                    + "(or\\s++replace\\s++)?((temporary|unique|online|ignore)\\s++)?(tables?|index))\\b",
            Pattern.CASE_INSENSITIVE);

    private SchemaChanges() {}

    static Notice read(JsonNode event) {
        String ddl = Json.text(event.path("ddl"));
        boolean oddNames =
                CharMatcher.anyOf("`\"[").matchesAnyOf(QUOTED_WORD.matcher(ddl).replaceAll(""));
        if (oddNames
                || ddl.contains("``")
                || ddl.contains("\"\"")
                || !ON_TABLES.matcher(ddl).lookingAt()) {
            return Notice.EVERYTHING;
        }
        return Notice.Announced.orEverything(
                WORDS.matcher(ddl).results().map(MatchResult::group).distinct().toList());
    }
}
