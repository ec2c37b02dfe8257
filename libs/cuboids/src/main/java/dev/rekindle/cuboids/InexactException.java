package dev.rekindle.cuboids;

import org.jspecify.annotations.Nullable;

/** Something cannot be held or changed exactly. */
final class InexactException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The axis or measure that cannot, if one is to blame. */
    final transient @Nullable Object part;

    /** {@code why} names no value. */
    InexactException(String why, @Nullable Object part) {
        super(why, null, false, false);
        this.part = part;
    }

    InexactException(String why) {
        this(why, null);
    }
}
