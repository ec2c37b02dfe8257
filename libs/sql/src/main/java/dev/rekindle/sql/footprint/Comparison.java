package dev.rekindle.sql.footprint;

import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

enum Comparison {
    EQUAL,
    NOT_EQUAL,
    LESS,
    AT_LEAST,
    GREATER,
    AT_MOST;

    static @Nullable Comparison of(String operator) {
        return switch (operator) {
            case "=" -> EQUAL;
            case "<>" -> NOT_EQUAL;
            case "<" -> LESS;
            case ">=" -> AT_LEAST;
            case ">" -> GREATER;
            case "<=" -> AT_MOST;
            default -> null;
        };
    }

    boolean needsOrder() {
        return this != EQUAL && this != NOT_EQUAL;
    }

    Comparison negated() {
        return switch (this) {
            case EQUAL -> NOT_EQUAL;
            case NOT_EQUAL -> EQUAL;
            case LESS -> AT_LEAST;
            case AT_LEAST -> LESS;
            case GREATER -> AT_MOST;
            case AT_MOST -> GREATER;
        };
    }

    /** The same with its operands exchanged. */
    Comparison mirrored() {
        return switch (this) {
            case EQUAL, NOT_EQUAL -> this;
            case LESS -> GREATER;
            case AT_LEAST -> AT_MOST;
            case GREATER -> LESS;
            case AT_MOST -> AT_LEAST;
        };
    }

    /** The left operands that make it true. */
    List<Range> against(Value right) {
        return switch (this) {
            case EQUAL -> List.of(Range.of(right));
            case NOT_EQUAL -> List.of(Range.below(right, false), Range.above(right, false));
            case LESS, AT_MOST -> List.of(Range.below(right, this == AT_MOST));
            case GREATER, AT_LEAST -> List.of(Range.above(right, this == AT_LEAST));
        };
    }
}
