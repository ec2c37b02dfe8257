package dev.rekindle.core.value;

import com.google.common.base.Preconditions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A set of a column's values. The set operations are exact, and need both sides to be of one type.
 *
 * @param ranges kept in order, with gaps between them
 * @param nullable whether NULL is in the set
 */
public record Domain(ValueType type, List<Range> ranges, boolean nullable) {
    private static final int RANGES_SHOWN = 20;

    public Domain {
        ranges = merged(ranges);
    }

    public static Domain all(ValueType type) {
        return new Domain(type, List.of(Range.ALL), true);
    }

    public static Domain none(ValueType type) {
        return new Domain(type, List.of(), false);
    }

    public static Domain onlyNull(ValueType type) {
        return new Domain(type, List.of(), true);
    }

    public static Domain notNull(ValueType type) {
        return of(type, Range.ALL);
    }

    public static Domain of(ValueType type, Range range) {
        return new Domain(type, List.of(range), false);
    }

    public static Domain of(ValueType type, Collection<Value> values) {
        return new Domain(type, values.stream().map(Range::of).toList(), false);
    }

    public boolean holdsNothing() {
        return ranges.isEmpty() && !nullable;
    }

    public boolean holdsEverything() {
        return nullable && ranges.size() == 1 && ranges.get(0).equals(Range.ALL);
    }

    /** Its one value, if it has just one and that is not NULL. */
    public @Nullable Value point() {
        return ranges.size() == 1 && !nullable ? ranges.get(0).point() : null;
    }

    public boolean contains(Value value) {
        int from = 0;
        int to = ranges.size();
        while (from < to) {
            int middle = (from + to) >>> 1;
            Range range = ranges.get(middle);
            if (range.startsAfter(value)) {
                to = middle;
            } else if (range.endsBefore(value)) {
                from = middle + 1;
            } else {
                return true;
            }
        }
        return false;
    }

    /** For the source's text, or null for NULL. Text that cannot be read may be anything. */
    public boolean mayContain(@Nullable String text) {
        if (text == null) {
            return nullable;
        }
        Value value = type.parse(text);
        return value == null || contains(value);
    }

    /** Exact within a type. Domains of different types may always overlap. */
    public boolean mayOverlap(Domain other) {
        if (type != other.type || (nullable && other.nullable)) {
            return true;
        }
        int mine = 0;
        int theirs = 0;
        while (mine < ranges.size() && theirs < other.ranges.size()) {
            if (ranges.get(mine).precedes(other.ranges.get(theirs))) {
                mine++;
            } else if (other.ranges.get(theirs).precedes(ranges.get(mine))) {
                theirs++;
            } else {
                return true;
            }
        }
        return false;
    }

    public Domain union(Domain other) {
        Preconditions.checkArgument(type == other.type, "%s and %s do not compare", type, other.type);
        List<Range> both = new ArrayList<>(ranges);
        both.addAll(other.ranges);
        return new Domain(type, both, nullable || other.nullable);
    }

    public Domain intersect(Domain other) {
        return complement().union(other.complement()).complement();
    }

    /** Everything else, NULL included: this is not SQL's NOT. */
    public Domain complement() {
        List<Range> gaps = new ArrayList<>();
        Range rest = Range.ALL;
        for (Range range : ranges) {
            if (range.low() != null) {
                gaps.add(new Range(rest.low(), rest.lowIncluded(), range.low(), !range.lowIncluded()));
            }
            if (range.high() == null) {
                return new Domain(type, gaps, !nullable);
            }
            rest = Range.above(range.high(), !range.highIncluded());
        }
        gaps.add(rest);
        return new Domain(type, gaps, !nullable);
    }

    public Domain withNull(boolean included) {
        return included == nullable ? this : new Domain(type, ranges, included);
    }

    /** The smallest domain of one range that holds this one. */
    public Domain span() {
        return ranges.size() < 2
                ? this
                : new Domain(type, List.of(ranges.get(0).extendedTo(ranges.get(ranges.size() - 1))), nullable);
    }

    /** Such as {@code {1, [5, 9), null}}. */
    @Override
    public String toString() {
        StringJoiner parts = new StringJoiner(", ", "{", "}");
        ranges.stream().limit(RANGES_SHOWN).forEach(range -> parts.add(show(range)));
        if (ranges.size() > RANGES_SHOWN) {
            parts.add("and " + (ranges.size() - RANGES_SHOWN) + " more");
        }
        return (nullable ? parts.add("null") : parts).toString();
    }

    private String show(Range range) {
        return range.point() != null
                ? show(range.point())
                : (range.lowIncluded() ? "[" : "(") + show(range.low()) + ", " + show(range.high())
                        + (range.highIncluded() ? "]" : ")");
    }

    private String show(@Nullable Value value) {
        if (value == null) {
            return "..";
        }
        boolean quoted = type == ValueType.TEXT || type == ValueType.PADDED_TEXT || type == ValueType.CASELESS_TEXT;
        return quoted ? "'" + type.format(value).replace("'", "''") + "'" : type.format(value);
    }

    private static List<Range> merged(List<Range> ranges) {
        List<Range> sorted = new ArrayList<>(ranges);
        sorted.removeIf(range -> range.precedes(range));
        sorted.sort(Range::compareStarts);
        List<Range> merged = new ArrayList<>();
        for (Range range : sorted) {
            int last = merged.size() - 1;
            if (last < 0 || merged.get(last).leavesGapBefore(range)) {
                merged.add(range);
            } else {
                merged.set(last, merged.get(last).extendedTo(range));
            }
        }
        return List.copyOf(merged);
    }
}
