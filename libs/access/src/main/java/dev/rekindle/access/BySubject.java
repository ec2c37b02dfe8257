package dev.rekindle.access;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.rekindle.catalog.kinds.Subjects;
import java.util.HashSet;
import java.util.Set;

/** Finds what is addressed to someone without looking at what is not. Fill it before sharing it. */
final class BySubject<T> {
    private final ListMultimap<String, T> byUser = ArrayListMultimap.create();
    private final ListMultimap<String, T> byGroup = ArrayListMultimap.create();

    void add(Subjects to, T item) {
        to.users().forEach(user -> byUser.put(user, item));
        to.groups().forEach(group -> byGroup.put(group, item));
    }

    Set<T> addressedTo(Identity who) {
        Set<T> found = new HashSet<>(byUser.get(who.principal().name()));
        who.groups().forEach(group -> found.addAll(byGroup.get(group)));
        return found;
    }
}
