package dev.rekindle.cuboids.star;

import org.jspecify.annotations.Nullable;

/** A row of the fact, with the rows of the dimensions that it meets. */
@FunctionalInterface
public interface JoinedRow {
    /** The source's text, or null for NULL and in a dimension that the row does not meet. */
    @Nullable
    String text(Attribute attribute);
}
