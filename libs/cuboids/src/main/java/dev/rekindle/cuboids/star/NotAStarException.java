package dev.rekindle.cuboids.star;

import org.jspecify.annotations.Nullable;

/** The query is not one that a cuboid can answer for certain. */
final class NotAStarException extends RuntimeException {
    private static final long serialVersionUID = 1;

    NotAStarException() {
        super(null, null, false, false);
    }

    static void require(boolean holds) {
        if (!holds) {
            throw new NotAStarException();
        }
    }

    static <T> T present(@Nullable T value) {
        if (value == null) {
            throw new NotAStarException();
        }
        return value;
    }
}
