package dev.rekindle.core.footprint;

import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** A relation's name as the catalog spells it, without quotes. */
public record TableName(String schema, String name) {
    /**
     * Picks out the tables that an outsider may mean. The schema is optional, a database may come before it, and quotes and
     * letter case are ignored, since dropping too much is harmless.
     */
    public static Predicate<TableName> calledAnyOf(Collection<String> spellings) {
        Set<String> forms = new HashSet<>();
        for (String spelling : spellings) {
            String bare = plain(spelling.strip());
            forms.add(bare);
            if (bare.indexOf('.') != bare.lastIndexOf('.')) {
                forms.add(bare.substring(bare.indexOf('.') + 1));
            }
        }
        return table -> forms.contains(plain(table.name)) || forms.contains(plain(table.toString()));
    }

    /** Without quotes, and in lower case. */
    public static String plain(String text) {
        return text.replace("\"", "").toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
