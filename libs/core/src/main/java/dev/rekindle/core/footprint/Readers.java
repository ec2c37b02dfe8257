package dev.rekindle.core.footprint;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The owners of one filter, in a list of groups that each read the same columns, so that an update of others passes over
 * a group at once. Null is the empty list. Most filters have one owner, who then costs two small objects.
 */
final class Readers<T> {
    private final @Nullable Set<String> columns;
    private Set<T> owners;
    private @Nullable Readers<T> next;

    private Readers(@Nullable Set<String> columns, T owner, @Nullable Readers<T> next) {
        this.columns = columns;
        this.owners = Set.of(owner);
        this.next = next;
    }

    static <T> Readers<T> with(@Nullable Readers<T> first, @Nullable Set<String> columns, T owner) {
        Readers<T> group = first;
        while (group != null && !Objects.equals(group.columns, columns)) {
            group = group.next;
        }
        if (first == null || group == null) {
            return new Readers<>(columns, owner, first);
        }
        if (group.owners.size() == 1) {
            group.owners = new HashSet<>(group.owners);
        }
        group.owners.add(owner);
        return first;
    }

    static <T> @Nullable Readers<T> without(@Nullable Readers<T> first, @Nullable Set<String> columns, T owner) {
        Readers<T> previous = null;
        Readers<T> group = first;
        while (group != null && !Objects.equals(group.columns, columns)) {
            previous = group;
            group = group.next;
        }
        if (group == null || !group.owners.contains(owner)) {
            return first;
        }
        if (group.owners.size() > 1) {
            group.owners.remove(owner);
        } else if (previous == null) {
            return group.next;
        } else {
            previous.next = group.next;
        }
        return first;
    }

    /** Adds those who read a column that may have changed. */
    static <T> void collect(@Nullable Readers<T> first, @Nullable Set<String> changed, Set<T> found) {
        for (Readers<T> group = first; group != null; group = group.next) {
            if (TableRead.mayShare(group.columns, changed)) {
                found.addAll(group.owners);
            }
        }
    }
}
