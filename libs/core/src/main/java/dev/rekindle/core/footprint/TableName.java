package dev.rekindle.core.footprint;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** A relation's name as the catalog spells it, without quotes. */
public record TableName(String schema, String name) {
    /** Stands in a footprint for every table of the source, so that any change affects it. */
    public static final TableName ANY = new TableName("*", "*");

    private static final CharMatcher NOT_ALPHANUMERIC = CharMatcher.inRange('a', 'z')
            .or(CharMatcher.inRange('A', 'Z'))
            .or(CharMatcher.inRange('0', '9'))
            .precomputed()
            .negate();

    /**
     * Picks out the tables that an outsider may mean. The schema is optional, a database may come before it, and quotes and
     * letter case are ignored, since dropping too much is harmless.
     */
    public static Predicate<TableName> calledAnyOf(Collection<String> spellings) {
        Set<String> forms = new HashSet<>();
        Set<String> lastParts = new HashSet<>();
        for (String spelling : spellings) {
            String bare = plain(spelling.strip());
            forms.add(bare);
            lastParts.add(bare.substring(bare.lastIndexOf('.') + 1));
            if (bare.indexOf('.') != bare.lastIndexOf('.')) {
                forms.add(bare.substring(bare.indexOf('.') + 1));
            }
        }
        return table -> table.equals(ANY)
                || forms.contains(plain(table.name))
                || forms.contains(plain(table.toString()))
                // Its driver names no schemas.
                || (table.schema.isEmpty() && lastParts.contains(plain(table.name)));
    }

    /**
     * Whether a producer that writes this name may mean that table. Letter case is ignored, an empty schema is any, and
     * an underscore may stand for a character that the names of topics and Avro schemas cannot hold.
     */
    public boolean mayMean(TableName table) {
        return maySpell(name, table.name)
                && (schema.isEmpty() || table.schema.isEmpty() || maySpell(schema, table.schema));
    }

    /** Every way to take names that a person wrote, with or without schema and database, for {@link #mayMean}. */
    public static List<TableName> readingsOf(Collection<String> spellings) {
        List<TableName> readings = new ArrayList<>();
        for (String spelling : spellings) {
            String bare = CharMatcher.anyOf("\"`").removeFrom(spelling.strip());
            List<String> parts = Splitter.on('.').splitToList(bare);
            int last = parts.size() - 1;
            readings.add(new TableName(last == 0 ? "" : parts.get(last - 1), parts.get(last)));
            for (int from = 0; from < last && !bare.equals(spelling.strip()); from++) {
                // A quoted name may hold dots.
                readings.add(new TableName("", String.join(".", parts.subList(from, last + 1))));
            }
        }
        return readings;
    }

    /** Equal for any two names of which one {@link #mayMean} the other. */
    String outline() {
        return NOT_ALPHANUMERIC.replaceFrom(name, '_').toLowerCase(Locale.ROOT);
    }

    private static boolean maySpell(String written, String real) {
        boolean alike = written.length() == real.length();
        for (int i = 0; alike && i < real.length(); i++) {
            alike = written.regionMatches(true, i, real, i, 1)
                    || (written.charAt(i) == '_' && NOT_ALPHANUMERIC.matches(real.charAt(i)));
        }
        return alike;
    }

    /** Without quotes, and in lower case. */
    public static String plain(String text) {
        return text.replace("\"", "").replace("`", "").toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
