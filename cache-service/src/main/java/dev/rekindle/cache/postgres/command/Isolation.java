package dev.rekindle.cache.postgres.command;

import com.google.common.base.Ascii;
import java.util.Optional;
import java.util.stream.Stream;

/** A transaction's isolation level. */
public enum Isolation {
    READ_UNCOMMITTED,
    READ_COMMITTED,
    REPEATABLE_READ,
    SERIALIZABLE;

    public static Optional<Isolation> named(String text) {
        return Stream.of(values())
                .filter(level -> Ascii.equalsIgnoreCase(level.text(), text))
                .findFirst();
    }

    public String text() {
        return Ascii.toLowerCase(name()).replace('_', ' ');
    }

    /** Whether all of a transaction's reads must see the same moment, which separate results cannot promise. */
    public boolean needsOneSnapshot() {
        return this == REPEATABLE_READ || this == SERIALIZABLE;
    }
}
