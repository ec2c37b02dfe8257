package dev.rekindle.sql.footprint;

import com.google.common.collect.Iterables;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.NotFollowedException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that an expression can name: those of its own query level, then those of each level around it. */
final class Scope {
    /** They change without any column changing. */
    private static final Set<String> SYSTEM_COLUMNS = Words.of("ctid xmin xmax cmin cmax tableoid");

    private final @Nullable Scope outer;
    private final List<Slot> slots;
    private final List<Rowset.Qualified> qualified;
    private final Set<String> aliases = new HashSet<>();
    private int references;
    private boolean metAnAlias;

    Scope(@Nullable Scope outer, List<Rowset> items) {
        this.outer = outer;
        slots = items.stream().flatMap(item -> item.slots().stream()).toList();
        qualified = items.stream().flatMap(item -> item.qualified().stream()).toList();
    }

    /** In some dialects a bare name may mean this output. Whoever adds it must count the outputs as used if one does. */
    void addAlias(String alias) {
        aliases.add(alias);
    }

    boolean hasMetAnAlias() {
        return metAnAlias;
    }

    Slot resolve(Expression.Name reference) {
        String name = reference.name();
        if (reference.qualifier().isEmpty()) {
            return required(mayResolve(name), name);
        }
        refuseSystemColumn(name);
        List<Slot> row = expand(reference.qualifier());
        Slot found = required(find(row, name), name);
        // Unless it is known to be a column, s.f may mean f(s).
        return found.name() != null ? found : Slot.opaque(null, row);
    }

    /** The columns of a relation, or with no qualifier, of this level. */
    List<Slot> expand(List<String> qualifier) {
        List<Slot> found = qualifier.isEmpty() ? slots : relation(qualifier);
        if (found == null) {
            throw new NotFollowedException("the name " + String.join(".", qualifier));
        }
        return found;
    }

    /** A column of this level that may have the name. */
    @Nullable
    Slot local(String name) {
        return find(slots, name);
    }

    /** How often the levels around this one have been referred to. */
    int outerReferences() {
        return outer == null ? 0 : outer.references + outer.outerReferences();
    }

    /** The slot with the name. If only a slot whose name is unknown could have it, one with no name. */
    static @Nullable Slot find(List<Slot> slots, String name) {
        List<Slot> matches =
                slots.stream().filter(slot -> name.equals(slot.name())).toList();
        if (matches.size() > 1) {
            throw new NotFollowedException("the name " + name);
        }
        if (matches.isEmpty()) {
            return slots.stream().anyMatch(slot -> slot.name() == null) ? Slot.opaque(null, List.of()) : null;
        }
        return matches.get(0);
    }

    /** A column at any level comes before a whole row. Where a name may or may not be taken, both meanings count. */
    @Nullable
    Slot mayResolve(String name) {
        refuseSystemColumn(name);
        boolean mayBeTaken = false;
        for (Scope level = this; level != null; level = level.outer) {
            Slot found = level.local(name);
            level.references += found == null ? 0 : 1;
            boolean alias = level.aliases.contains(name);
            level.metAnAlias |= alias;
            if (found != null && found.name() != null) {
                return mayBeTaken ? Slot.opaque(name, List.of(found)) : found;
            }
            mayBeTaken |= found != null || alias;
        }
        List<Slot> row = relation(List.of(name));
        return row != null || mayBeTaken ? Slot.opaque(name, row == null ? List.of() : row) : null;
    }

    private static void refuseSystemColumn(String name) {
        if (SYSTEM_COLUMNS.contains(name)) {
            throw new NotFollowedException("the system column " + name);
        }
    }

    private static Slot required(@Nullable Slot found, String name) {
        if (found == null) {
            throw new NotFollowedException("the name " + name);
        }
        return found;
    }

    private @Nullable List<Slot> relation(List<String> qualifier) {
        String name = Iterables.getLast(qualifier);
        String schema = qualifier.size() > 1 ? qualifier.get(qualifier.size() - 2) : null;
        for (Rowset.Qualified candidate : qualified) {
            if (candidate.name().equals(name) && (schema == null || schema.equals(candidate.schema()))) {
                references++;
                return candidate.slots();
            }
        }
        return outer == null ? null : outer.relation(qualifier);
    }
}
