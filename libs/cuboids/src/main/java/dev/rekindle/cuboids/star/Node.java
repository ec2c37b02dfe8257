package dev.rekindle.cuboids.star;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's place in a star: the fact, or a dimension that each row of its parent meets at most once. */
public record Node(Relation relation, @Nullable Link link) {
    public record Link(Node parent, Field foreignKey, Field key) {}

    public boolean isFact() {
        return link == null;
    }

    /** From the fact down to this one. */
    Stream<Node> path() {
        return link == null ? Stream.of(this) : Stream.concat(link.parent().path(), Stream.of(this));
    }

    @Override
    public String toString() {
        return relation.name().name();
    }
}
