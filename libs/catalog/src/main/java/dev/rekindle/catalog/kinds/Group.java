package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of users, who name it among their groups.
 *
 * @param groups those that its members are thereby also in
 * @param provider the directory whose sync made it, and may remove it
 */
public record Group(List<String> groups, @Nullable String provider) implements Spec {
    /** Holds every principal, whether or not it is stored. */
    public static final String EVERYONE = "everyone";

    public Group(List<String> groups) {
        this(groups, null);
    }

    /** These groups, and all that they are in. */
    public static Set<String> withEnclosing(Collection<String> names, Catalog catalog) {
        Set<String> reached = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>(names);
        for (String name = pending.poll(); name != null; name = pending.poll()) {
            if (reached.add(name)) {
                catalog.find(Kinds.GROUP, name)
                        .ifPresent(group -> pending.addAll(group.spec().groups()));
            }
        }
        return reached;
    }

    @Override
    public void check(String name, Catalog catalog) {
        Subjects.requireNames("groups", groups);
        InvalidFieldException.require(
                !withEnclosing(groups, catalog).contains(name),
                "groups",
                "A group cannot be in itself, even through other groups.");
    }
}
