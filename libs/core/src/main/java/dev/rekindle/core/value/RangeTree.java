package dev.rekindle.core.value;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ranges that hold a value. It is a treap in the order of their starts, in which each node knows how far its
 * subtree reaches, so adding, removing and each find take logarithmic time. Not thread-safe.
 */
public final class RangeTree<T> {
    private @Nullable Node<T> root;

    private static final class Node<T> {
        final Range range;
        final long id;
        final T item;
        final int priority = ThreadLocalRandom.current().nextInt();
        /** The whole parts of its start and of its subtree's last end, which settle most steps without a pointer. */
        final long start;

        long reach;
        Range furthest;

        @Nullable
        Node<T> left;

        @Nullable
        Node<T> right;

        Node(Range range, long id, T item) {
            this.range = range;
            this.id = id;
            this.item = item;
            this.start = range.low() == null ? Long.MIN_VALUE : range.low().whole();
            this.furthest = range;
        }

        int compareTo(Range otherRange, long otherId) {
            int order = range.compareStarts(otherRange);
            return order != 0 ? order : Long.compare(id, otherId);
        }

        Node<T> with(@Nullable Node<T> newLeft, @Nullable Node<T> newRight) {
            left = newLeft;
            right = newRight;
            furthest = range;
            reach = range.high() == null ? Long.MAX_VALUE : range.high().whole();
            extendTo(newLeft);
            extendTo(newRight);
            return this;
        }

        private void extendTo(@Nullable Node<T> child) {
            if (child != null
                    && (child.reach > reach || (child.reach == reach && !furthest.reachesAsFarAs(child.furthest)))) {
                furthest = child.furthest;
                reach = child.reach;
            }
        }
    }

    /** The id tells apart ranges with the same start, and must not be given to two of them. */
    public void add(Range range, long id, T item) {
        root = insert(root, new Node<>(range, id, item));
    }

    public void remove(Range range, long id) {
        root = remove(root, range, id);
    }

    public void forEachHolding(Value value, Consumer<T> action) {
        visit(root, value, action);
    }

    private static <T> void visit(@Nullable Node<T> top, Value value, Consumer<T> action) {
        long whole = value.whole();
        for (Node<T> node = top; node != null; node = node.right) {
            if (whole > node.reach || (whole == node.reach && node.furthest.endsBefore(value))) {
                return;
            }
            visit(node.left, value, action);
            if (whole < node.start || (whole == node.start && node.range.startsAfter(value))) {
                return;
            }
            if (!node.range.endsBefore(value)) {
                action.accept(node.item);
            }
        }
    }

    private static <T> Node<T> insert(@Nullable Node<T> node, Node<T> added) {
        if (node == null) {
            return added.with(null, null);
        }
        if (node.compareTo(added.range, added.id) > 0) {
            Node<T> child = insert(node.left, added);
            return child.priority > node.priority
                    ? child.with(child.left, node.with(child.right, node.right))
                    : node.with(child, node.right);
        }
        Node<T> child = insert(node.right, added);
        return child.priority > node.priority
                ? child.with(node.with(node.left, child.left), child.right)
                : node.with(node.left, child);
    }

    private static <T> @Nullable Node<T> remove(@Nullable Node<T> node, Range range, long id) {
        if (node == null) {
            return null;
        }
        int order = node.compareTo(range, id);
        if (order == 0) {
            return join(node.left, node.right);
        }
        return order > 0
                ? node.with(remove(node.left, range, id), node.right)
                : node.with(node.left, remove(node.right, range, id));
    }

    private static <T> @Nullable Node<T> join(@Nullable Node<T> left, @Nullable Node<T> right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        return left.priority > right.priority
                ? left.with(left.left, join(left.right, right))
                : right.with(join(left, right.left), right.right);
    }
}
