package dev.rekindle.core.footprint;

import com.google.common.collect.Lists;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.value.Domain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One table's filters, as a trie with a condition on each edge and the owners of a filter at the end of its path.
 * Filters that start alike share their edges, and a row follows only the edges that it may satisfy. Sets of values come
 * before ranges, since a value lies in fewer of them. Not thread-safe.
 */
final class FilterTree<T> {
    /** A filter on small sets is filed under each combination of their values, up to this many. */
    private static final int MAX_PATHS = 16;

    private static final Comparator<Condition> SETS_FIRST = Comparator.comparing(Condition::hasRanges);

    private @Nullable List<Branch<T>> branches;
    /** By the columns that they read, so that an update of others passes over each group at once. */
    private @Nullable Map<Optional<Set<String>>, Set<T>> owners;

    private record Condition(String column, Domain domain) {
        boolean hasRanges() {
            return domain.ranges().stream().anyMatch(range -> range.point() == null);
        }
    }

    private record Branch<T>(String column, DomainMap<FilterTree<T>> children) {}

    void add(TableRead read, T owner) {
        for (RowFilter filter : read.filters()) {
            for (List<Condition> path : paths(filter)) {
                FilterTree<T> node = this;
                for (Condition condition : path) {
                    node = node.childFor(condition);
                }
                if (node.owners == null) {
                    node.owners = new HashMap<>(2);
                }
                node.owners
                        .computeIfAbsent(Optional.ofNullable(read.columns()), unused -> new HashSet<>(2))
                        .add(owner);
            }
        }
    }

    void remove(TableRead read, T owner) {
        for (RowFilter filter : read.filters()) {
            paths(filter).forEach(path -> remove(path, Optional.ofNullable(read.columns()), owner));
        }
    }

    /** Adds the owners of the filters that the row may match, if they read a column that may have changed. */
    void collect(Map<String, @Nullable String> row, @Nullable Set<String> changed, Set<T> found) {
        collectOwners(changed, found);
        for (int i = 0; branches != null && i < branches.size(); i++) {
            Branch<T> branch = branches.get(i);
            String text = row.get(branch.column());
            if (text != null || row.containsKey(branch.column())) {
                branch.children().forEachThatMayContain(text, child -> child.collect(row, changed, found));
            } else {
                branch.children().forEach(child -> child.collect(row, changed, found));
            }
        }
    }

    void collect(ChangeSummary summary, Set<T> found) {
        collectOwners(summary.changed(), found);
        for (int i = 0; branches != null && i < branches.size(); i++) {
            Branch<T> branch = branches.get(i);
            Domain values = summary.values().get(branch.column());
            if (values != null) {
                branch.children().forEachThatMayOverlap(values, child -> child.collect(summary, found));
            } else {
                branch.children().forEach(child -> child.collect(summary, found));
            }
        }
    }

    private void collectOwners(@Nullable Set<String> changed, Set<T> found) {
        if (owners != null) {
            owners.forEach((columns, group) -> {
                if (TableRead.mayShare(columns.orElse(null), changed)) {
                    found.addAll(group);
                }
            });
        }
    }

    private FilterTree<T> childFor(Condition condition) {
        Branch<T> branch = branchFor(condition);
        if (branch == null) {
            branch = new Branch<>(
                    condition.column(), new DomainMap<>(condition.domain().type()));
            branches = branches == null ? new ArrayList<>(1) : branches;
            branches.add(branch);
        }
        FilterTree<T> child = branch.children().get(condition.domain());
        if (child == null) {
            child = new FilterTree<>();
            branch.children().put(condition.domain(), child);
        }
        return child;
    }

    private @Nullable Branch<T> branchFor(Condition condition) {
        for (int i = 0; branches != null && i < branches.size(); i++) {
            Branch<T> branch = branches.get(i);
            if (branch.column().equals(condition.column())
                    && branch.children().type() == condition.domain().type()) {
                return branch;
            }
        }
        return null;
    }

    /** Prunes whatever it leaves empty. */
    private void remove(List<Condition> path, Optional<Set<String>> columns, T owner) {
        if (path.isEmpty()) {
            if (owners != null) {
                owners.computeIfPresent(
                        columns, (unused, group) -> group.remove(owner) && group.isEmpty() ? null : group);
                owners = owners.isEmpty() ? null : owners;
            }
            return;
        }
        Condition first = path.get(0);
        Branch<T> branch = branchFor(first);
        FilterTree<T> child = branch == null ? null : branch.children().get(first.domain());
        if (branches == null || branch == null || child == null) {
            return;
        }
        child.remove(path.subList(1, path.size()), columns, owner);
        if (child.owners == null && child.branches == null) {
            branch.children().remove(first.domain());
            branches.removeIf(other -> other.children().isEmpty());
            branches = branches.isEmpty() ? null : branches;
        }
    }

    private static List<List<Condition>> paths(RowFilter filter) {
        List<Condition> conditions = new ArrayList<>();
        filter.domains().forEach((column, domain) -> conditions.add(new Condition(column, domain)));
        conditions.sort(SETS_FIRST);
        List<List<Condition>> choices = new ArrayList<>();
        int room = MAX_PATHS;
        for (Condition condition : conditions) {
            Domain domain = condition.domain();
            int values = domain.ranges().size();
            if (values > 1 && values <= room && !domain.nullable() && !condition.hasRanges()) {
                room /= values;
                choices.add(Lists.transform(
                        domain.ranges(), range -> new Condition(condition.column(), Domain.of(domain.type(), range))));
            } else {
                choices.add(List.of(condition));
            }
        }
        return Lists.cartesianProduct(choices);
    }
}
