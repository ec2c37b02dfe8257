package dev.rekindle.sources.capture;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sources.analysis.Fingerprints;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How much of an old row a table logs, and so what the stream's silences mean.
 *
 * <p>It is read after a commit has become visible, and may have been altered since the rows were written. That is safe:
 * it is part of the table's fingerprint, so every result older than the commit is then revoked by the catalog check
 * that {@link Pulse} makes before the next checkpoint.
 *
 * @param full the whole old row is logged, except for its NULLs
 * @param key otherwise, the columns that are logged for a delete, and for an update that changes any of them
 * @param mayBeMadeFull otherwise, that would not make updates fail, as it does if a publication leaves out a column
 */
record ReplicaIdentity(boolean full, Set<String> key, boolean mayBeMadeFull) {
    /** Leaves out a table with a virtual generated column, which the stream shows as NULL whatever its value. */
    private static final String READ = """
            select t.n, c.relreplident = 'f', a.attname,
              not exists (select from pg_publication_rel r where r.prrelid = c.oid and to_jsonb(r) ->> 'prattrs' is not null offset 0)
                and not exists (select from pg_publication p join pg_attribute g on g.attrelid = c.oid and g.attgenerated = 's'
                                where to_jsonb(p) ->> 'pubgencols' = 'n' offset 0)
            from unnest($1::name[], $2::name[]) with ordinality t(schema, name, n)
            join pg_class c on c.relname = t.name
              and c.relnamespace = (select oid from pg_namespace where nspname = t.schema)
            left join pg_index i on i.indrelid = c.oid and i.indisvalid and i.indimmediate
              and case c.relreplident when 'd' then i.indisprimary when 'i' then i.indisreplident end
            left join pg_attribute a on a.attrelid = c.oid and a.attnum = any (i.indkey[0:i.indnkeyatts - 1])
            where not exists (select from pg_attribute where attrelid = c.oid and attgenerated = 'v' offset 0)""";

    /** Nothing may be concluded from the rows of a table that is left out. */
    static Map<TableName, ReplicaIdentity> read(Session session, List<TableName> tables) {
        if (tables.isEmpty()) {
            return Map.of();
        }
        Command read =
                Command.of(READ, Lists.transform(tables, TableName::schema), Lists.transform(tables, TableName::name));
        Map<TableName, ReplicaIdentity> identities = new HashMap<>();
        for (Row row : session.run(List.of(Fingerprints.SETTINGS, read)).get(1)) {
            ReplicaIdentity identity = identities.computeIfAbsent(
                    tables.get((int) row.number(0) - 1),
                    unused -> new ReplicaIdentity(row.flag(1), new HashSet<>(), row.flag(3)));
            if (!row.text(2).isEmpty()) {
                identity.key.add(row.text(2));
            }
        }
        return identities;
    }

    /** What is known of the old row, for one row's values and for many rows' domains alike. */
    <V extends @Nullable Object> Map<String, V> before(
            LoggedRow.Old logged, Map<String, V> old, Map<String, V> after, Predicate<V> passedOver) {
        if (logged == LoggedRow.Old.NONE) {
            return new HashMap<>(Maps.filterKeys(after, key::contains));
        }
        return full ? old : new HashMap<>(Maps.filterValues(old, value -> !passedOver.test(value)));
    }

    /** The columns that an update may have changed, or null if unknown. */
    @Nullable
    Set<String> changed(LoggedRow.Old logged, @Nullable Set<String> differing) {
        if (logged == LoggedRow.Old.NONE) {
            return differing == null ? null : Sets.difference(differing, key);
        }
        return full ? differing : null;
    }
}
