package dev.rekindle.core.footprint;

import com.google.common.collect.Lists;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.value.Domain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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

    private @Nullable Branch<T> branches;
    private @Nullable Readers<T> owners;

    private record Condition(String column, Domain domain) {
        boolean hasRanges() {
            return domain.ranges().stream().anyMatch(range -> range.point() == null);
        }
    }

    /** The edges whose conditions are on one column. A node's branches are linked, since most have just one. */
    private static final class Branch<T> extends DomainMap<FilterTree<T>> {
        final String column;

        @Nullable
        Branch<T> next;

        Branch(Condition condition, @Nullable Branch<T> next) {
            super(condition.domain().type());
            this.column = condition.column().intern();
            this.next = next;
        }
    }

    void add(TableRead read, T owner) {
        for (RowFilter filter : read.filters()) {
            for (List<Condition> path : paths(filter)) {
                FilterTree<T> node = this;
                for (Condition condition : path) {
                    node = node.childFor(condition);
                }
                node.owners = Readers.with(node.owners, read.columns(), owner);
            }
        }
    }

    void remove(TableRead read, T owner) {
        for (RowFilter filter : read.filters()) {
            paths(filter).forEach(path -> remove(path, read.columns(), owner));
        }
    }

    /** Adds the owners of the filters that the row may match, if they read a column that may have changed. */
    void collect(Map<String, @Nullable String> row, @Nullable Set<String> changed, Set<T> found) {
        Readers.collect(owners, changed, found);
        for (Branch<T> branch = branches; branch != null; branch = branch.next) {
            String text = row.get(branch.column);
            if (text != null || row.containsKey(branch.column)) {
                branch.forEachThatMayContain(text, child -> child.collect(row, changed, found));
            } else {
                branch.forEach(child -> child.collect(row, changed, found));
            }
        }
    }

    void collect(ChangeSummary summary, Set<T> found) {
        Readers.collect(owners, summary.changed(), found);
        for (Branch<T> branch = branches; branch != null; branch = branch.next) {
            Domain values = summary.values().get(branch.column);
            if (values != null) {
                branch.forEachThatMayOverlap(values, child -> child.collect(summary, found));
            } else {
                branch.forEach(child -> child.collect(summary, found));
            }
        }
    }

    private FilterTree<T> childFor(Condition condition) {
        Branch<T> branch = branchFor(condition);
        if (branch == null) {
            branch = new Branch<>(condition, branches);
            branches = branch;
        }
        FilterTree<T> child = branch.get(condition.domain());
        if (child == null) {
            child = new FilterTree<>();
            branch.put(condition.domain(), child);
        }
        return child;
    }

    private @Nullable Branch<T> branchFor(Condition condition) {
        for (Branch<T> branch = branches; branch != null; branch = branch.next) {
            if (branch.column.equals(condition.column())
                    && branch.type() == condition.domain().type()) {
                return branch;
            }
        }
        return null;
    }

    /** Prunes whatever it leaves empty. */
    private void remove(List<Condition> path, @Nullable Set<String> columns, T owner) {
        if (path.isEmpty()) {
            owners = Readers.without(owners, columns, owner);
            return;
        }
        Condition first = path.get(0);
        Branch<T> branch = branchFor(first);
        FilterTree<T> child = branch == null ? null : branch.get(first.domain());
        if (branch == null || child == null) {
            return;
        }
        child.remove(path.subList(1, path.size()), columns, owner);
        if (child.owners == null && child.branches == null) {
            branch.remove(first.domain());
            branches = withoutEmpty(branches);
        }
    }

    private static <T> @Nullable Branch<T> withoutEmpty(@Nullable Branch<T> first) {
        if (first == null || first.isEmpty()) {
            return first == null ? null : first.next;
        }
        first.next = withoutEmpty(first.next);
        return first;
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
