package dev.rekindle.core.value;

import org.jspecify.annotations.Nullable;

/** The values between two ends. A null end is unbounded, and takes in the infinities and NaN on its side. */
public record Range(
        @Nullable Value low, boolean lowIncluded, @Nullable Value high, boolean highIncluded) {
    public static final Range ALL = new Range(null, false, null, false);

    public Range {
        lowIncluded &= low != null;
        highIncluded &= high != null;
    }

    public static Range of(Value value) {
        return new Range(value, true, value, true);
    }

    public static Range above(Value low, boolean included) {
        return new Range(low, included, null, false);
    }

    public static Range below(Value high, boolean included) {
        return new Range(null, false, high, included);
    }

    /** The texts that begin with the prefix. */
    public static Range startingWith(String prefix) {
        int[] points = prefix.codePoints().toArray();
        for (int last = points.length - 1; last >= 0; last--) {
            if (points[last] < Character.MAX_CODE_POINT) {
                points[last] =
                        points[last] + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : points[last] + 1;
                return new Range(Value.of(prefix), true, Value.of(new String(points, 0, last + 1)), false);
            }
        }
        return above(Value.of(prefix), true);
    }

    /** Its one value, if it has just one. */
    public @Nullable Value point() {
        return low != null && lowIncluded && highIncluded && low.equals(high) ? low : null;
    }

    public boolean startsAfter(Value value) {
        return low != null && low.compareTo(value) >= (lowIncluded ? 1 : 0);
    }

    public boolean endsBefore(Value value) {
        return high != null && value.compareTo(high) >= (highIncluded ? 1 : 0);
    }

    /** Whether all of it lies below the other's start. A range that precedes itself holds nothing. */
    boolean precedes(Range other) {
        return high != null
                && other.low != null
                && other.low.compareTo(high) >= (highIncluded && other.lowIncluded ? 1 : 0);
    }

    /** Whether some value lies between its end and the other's start. */
    boolean leavesGapBefore(Range other) {
        return high != null
                && other.low != null
                && other.low.compareTo(high) >= (highIncluded || other.lowIncluded ? 1 : 0);
    }

    int compareStarts(Range other) {
        if (low == null || other.low == null) {
            return Boolean.compare(low != null, other.low != null);
        }
        int order = low.compareTo(other.low);
        return order != 0 ? order : Boolean.compare(other.lowIncluded, lowIncluded);
    }

    boolean reachesAsFarAs(Range other) {
        return high == null
                || (other.high != null && high.compareTo(other.high) >= (highIncluded || !other.highIncluded ? 0 : 1));
    }

    /** From its start to the later of the two ends. */
    Range extendedTo(Range other) {
        return reachesAsFarAs(other) ? this : new Range(low, lowIncluded, other.high, other.highIncluded);
    }
}
