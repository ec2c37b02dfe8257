package dev.rekindle.core.footprint;

import java.util.Locale;

/** A relation's name as the catalog spells it, without quotes. */
public record TableName(String schema, String name) {
    /**
     * Whether an outsider may mean this table. The schema is optional, a database may come before it, and quotes and
     * letter case are ignored, since dropping too much is harmless.
     */
    public boolean mayBeCalled(String spelling) {
        String bare = plain(spelling.strip());
        String qualified = plain(toString());
        return bare.equals(plain(name)) || bare.equals(qualified) || bare.endsWith("." + qualified);
    }

    private static String plain(String text) {
        return text.replace("\"", "").toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
