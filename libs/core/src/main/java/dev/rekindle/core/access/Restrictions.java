package dev.rekindle.core.access;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.hash.HashCode;
import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.footprint.TableName;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one caller's SQL on one source is screened. Equal ones are interchangeable, and comparing them is quick however
 * many rules they hold.
 */
public final class Restrictions {
    /** An administrator's: the SQL runs as it is written. */
    public static final Restrictions UNSCREENED = new Restrictions(Map.of(), HashCode.fromInt(0));

    private final Map<TableName, TableRule> tables;
    private final HashCode digest;

    private Restrictions(Map<TableName, TableRule> tables, HashCode digest) {
        this.tables = tables;
        this.digest = digest;
    }

    /** Anyone else's. Even with no rules, only parsed queries with allow-listed functions run. */
    public static Restrictions of(Map<TableName, TableRule> tables) {
        Map<TableName, TableRule> sorted = ImmutableSortedMap.copyOf(
                tables, Comparator.comparing(TableName::schema).thenComparing(TableName::name));
        FieldDigest digest = new FieldDigest();
        sorted.forEach((table, rule) -> {
            digest.text(table.schema()).text(table.name()).text(rule.filter());
            digest.texts(rule.masks().keySet()).texts(rule.masks().values()).texts(rule.hidden());
        });
        return new Restrictions(sorted, digest.hash());
    }

    public boolean isScreened() {
        return !equals(UNSCREENED);
    }

    public Map<TableName, TableRule> tables() {
        return tables;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Only a short cut.
    public boolean equals(@Nullable Object other) {
        return other == this || (other instanceof Restrictions that && digest.equals(that.digest));
    }

    @Override
    public int hashCode() {
        return digest.asInt();
    }
}
