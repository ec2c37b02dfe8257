package dev.rekindle.sql;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds where SQL may let the database choose among several right answers, beyond the order of rows. It errs toward too much. */
public final class Choices {
    private static final Set<String> WORDS = Words.of("limit fetch over into loop xmlagg any_value mode");

    private static final Pattern COMBINING =
            Pattern.compile("sum|avg|min|max|corr|(stddev|var|covar|regr).*|group|distinct|union|intersect|except");
    private static final Set<String> FLOATS = Words.of("float float4 float8 real double date_part");

    private Choices() {}

    /** Whether these names may add values up, or pick one of several equal ones. */
    public static boolean combine(Set<String> names) {
        return names.stream().anyMatch(COMBINING.asMatchPredicate());
    }

    public static boolean makeFloats(Set<String> names) {
        return !Collections.disjoint(names, FLOATS);
    }

    public static boolean mayBeIn(String sql) {
        return mayBeIn(Lexer.tokens(sql));
    }

    /** For a statement that gave this many rows. A closing LIMIT that was not reached chose nothing. */
    public static boolean mayBeIn(String sql, long rows) {
        List<Token> tokens = Lexer.tokens(sql);
        int last = tokens.size() - 1;
        Long limit = last > 0 && tokens.get(last - 1).is("limit")
                ? Longs.tryParse(tokens.get(last).text())
                : null;
        return mayBeIn(limit != null && rows < limit ? tokens.subList(0, last - 1) : tokens);
    }

    private static boolean mayBeIn(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            String word = Strings.nullToEmpty(tokens.get(i).name());
            String next = i + 1 < tokens.size() ? tokens.get(i + 1).text() : "";
            if (WORDS.contains(word)
                    || word.contains("_agg")
                    || (word.equals("offset") && !next.equals("0"))
                    || (word.equals("distinct") && next.equals("on"))
                    || (word.equals("array") && next.equals("("))) {
                return true;
            }
        }
        return false;
    }
}
