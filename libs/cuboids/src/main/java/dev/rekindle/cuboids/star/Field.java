package dev.rekindle.cuboids.star;

import dev.rekindle.core.value.ValueType;
import java.util.OptionalInt;

/**
 * A column whose values are equal here exactly when the source holds them equal.
 *
 * @param type as {@code format_type(oid, null)} names it
 * @param declaration its type with its modifier, for a cast
 */
public record Field(String name, String type, String declaration, int modifier, ValueType valueType) {
    private static final int HEADER = 4;
    private static final int MAX_SCALE = 1_000;

    /** The digits that every value has after its point, if that is fixed. */
    OptionalInt scale() {
        if (!type.equals("numeric")) {
            return OptionalInt.of(0);
        }
        int scale = (modifier - HEADER) & 0xffff;
        return modifier < HEADER || scale > MAX_SCALE ? OptionalInt.empty() : OptionalInt.of(scale);
    }

    /** Whether equal values are also written alike, unlike 1.0 and 1.00. */
    boolean hasOneSpelling() {
        return scale().isPresent() && (valueType != ValueType.PADDED_TEXT || modifier >= HEADER);
    }
}
