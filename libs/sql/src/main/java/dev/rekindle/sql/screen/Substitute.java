package dev.rekindle.sql.screen;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a caller reads in a relation's place.
 *
 * @param table the common table that holds it, or null if the relation is read as it is
 * @param plain the columns that it shows as they are
 * @param columns all that it shows
 * @param barrier it leaves rows out, so nothing of the caller's may be evaluated before it has
 */
record Substitute(
        Relations.Relation relation,
        @Nullable String table,
        Map<String, Relations.Attribute> plain,
        List<String> columns,
        boolean barrier) {
    /** The relation's columns that it leaves out. */
    Set<String> hidden() {
        return Sets.difference(none(relation).plain.keySet(), Set.copyOf(columns));
    }

    static Substitute none(Relations.Relation relation) {
        Map<String, Relations.Attribute> all = Maps.uniqueIndex(relation.attributes(), Relations.Attribute::name);
        return new Substitute(relation, null, all, List.copyOf(all.keySet()), false);
    }
}
