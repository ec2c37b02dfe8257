package dev.rekindle.access;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.kinds.Group;
import dev.rekindle.catalog.kinds.Subjects;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A principal with every group that it is in.
 *
 * @param groups the direct ones, those that enclose them, and {@code everyone}
 */
record Identity(Principal principal, Set<String> groups) {
    static Identity of(Principal principal, Catalog catalog) {
        List<String> direct = new ArrayList<>(principal.groups());
        direct.add(Group.EVERYONE);
        return new Identity(principal, Set.copyOf(Group.withEnclosing(direct, catalog)));
    }

    boolean isAmong(@Nullable Subjects subjects) {
        return subjects != null && subjects.include(principal.name(), groups);
    }

    /** What a placeholder stands for: sorted, so that equal entitlements give equal text. */
    SortedSet<String> valuesOf(String placeholder) {
        return switch (placeholder) {
            case "user" -> usable(List.of(principal.name()));
            case "groups" -> usable(groups);
            default -> attribute(placeholder);
        };
    }

    SortedSet<String> attribute(String name) {
        return usable(principal.attributes().getOrDefault(name, List.of()));
    }

    /** One bad value spoils them all, since leaving it out would widen {@code not in (…)}. */
    private static SortedSet<String> usable(Collection<String> values) {
        boolean usable = values.stream()
                .allMatch(value -> !value.isEmpty()
                        && value.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE));
        return usable ? new TreeSet<>(values) : Collections.emptySortedSet();
    }
}
