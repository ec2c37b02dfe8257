package dev.rekindle.core.value;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ranges that hold a value. It is an AVL tree in the order of their starts, in which each node knows how far
 * its subtree reaches, so adding, removing and each find take logarithmic time. Null is the empty tree, and a change
 * returns the new root. Not thread-safe.
 */
public final class RangeTree<T> {
    // The whole parts of its ends and of its subtrees' last ends settle most steps without leaving the node.
    private final long start;
    private final long end;
    private long reach;
    private long leftReach;

    private final Range range;
    private final long id;
    private final T item;
    private Range furthest;
    private int height;
    private @Nullable RangeTree<T> left;
    private @Nullable RangeTree<T> right;

    private RangeTree(Range range, long id, T item) {
        this.start = range.low() == null ? Long.MIN_VALUE : range.low().whole();
        this.end = range.high() == null ? Long.MAX_VALUE : range.high().whole();
        this.range = range;
        this.id = id;
        this.item = item;
        this.furthest = range;
    }

    /** The id tells apart ranges with the same start, and must not be given to two of them. */
    public static <T> RangeTree<T> with(@Nullable RangeTree<T> node, Range range, long id, T item) {
        if (node == null) {
            return new RangeTree<>(range, id, item).over(null, null);
        }
        return node.compareTo(range, id) > 0
                ? node.balancedOver(with(node.left, range, id, item), node.right)
                : node.balancedOver(node.left, with(node.right, range, id, item));
    }

    public static <T> @Nullable RangeTree<T> without(@Nullable RangeTree<T> node, Range range, long id) {
        if (node == null) {
            return null;
        }
        int order = node.compareTo(range, id);
        if (order != 0) {
            return order > 0
                    ? node.balancedOver(without(node.left, range, id), node.right)
                    : node.balancedOver(node.left, without(node.right, range, id));
        }
        RangeTree<T> successor = node.right;
        if (successor == null) {
            return node.left;
        }
        while (successor.left != null) {
            successor = successor.left;
        }
        return successor.balancedOver(node.left, without(node.right, successor.range, successor.id));
    }

    public static <T> void forEachHolding(@Nullable RangeTree<T> root, Value value, Consumer<T> action) {
        long whole = value.whole();
        RangeTree<T> node = root;
        while (node != null && (whole < node.reach || (whole == node.reach && !node.furthest.endsBefore(value)))) {
            if (whole < node.start || (whole == node.start && node.range.startsAfter(value))) {
                node = node.left;
                continue;
            }
            if (whole <= node.leftReach) {
                forEachHolding(node.left, value, action);
            }
            if (whole < node.end || (whole == node.end && !node.range.endsBefore(value))) {
                action.accept(node.item);
            }
            node = node.right;
        }
    }

    private int compareTo(Range otherRange, long otherId) {
        int order = range.compareStarts(otherRange);
        return order != 0 ? order : Long.compare(id, otherId);
    }

    /** For subtrees whose heights differ by no more than two. */
    private RangeTree<T> balancedOver(@Nullable RangeTree<T> low, @Nullable RangeTree<T> high) {
        if (low != null && low.height > heightOf(high) + 1) {
            RangeTree<T> inner = low.right;
            return inner != null && inner.height > heightOf(low.left)
                    ? inner.over(low.over(low.left, inner.left), over(inner.right, high))
                    : low.over(low.left, over(inner, high));
        }
        if (high != null && high.height > heightOf(low) + 1) {
            RangeTree<T> inner = high.left;
            return inner != null && inner.height > heightOf(high.right)
                    ? inner.over(over(low, inner.left), high.over(inner.right, high.right))
                    : high.over(over(low, inner), high.right);
        }
        return over(low, high);
    }

    private RangeTree<T> over(@Nullable RangeTree<T> low, @Nullable RangeTree<T> high) {
        left = low;
        right = high;
        height = 1 + Math.max(heightOf(low), heightOf(high));
        leftReach = low == null ? Long.MIN_VALUE : low.reach;
        furthest = range;
        reach = end;
        extendTo(low);
        extendTo(high);
        return this;
    }

    private void extendTo(@Nullable RangeTree<T> child) {
        if (child != null
                && (child.reach > reach || (child.reach == reach && !furthest.reachesAsFarAs(child.furthest)))) {
            furthest = child.furthest;
            reach = child.reach;
        }
    }

    private static int heightOf(@Nullable RangeTree<?> node) {
        return node == null ? 0 : node.height;
    }
}
