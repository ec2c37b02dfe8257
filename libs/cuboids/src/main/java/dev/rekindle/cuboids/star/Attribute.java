package dev.rekindle.cuboids.star;

import dev.rekindle.core.value.ValueType;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column of one of a star's tables. */
public record Attribute(Node node, Field field) implements Axis {
    @Override
    public ValueType valueType() {
        return field.valueType();
    }

    @Override
    public Stream<Attribute> attributes() {
        return Stream.of(this);
    }

    @Override
    public String sql(Function<Node, String> aliases) {
        return aliases.apply(node) + "." + QueryText.quoted(field.name());
    }

    @Override
    public @Nullable String textIn(JoinedRow row) {
        return row.text(this);
    }

    @Override
    public String toString() {
        return node + "." + field.name();
    }
}
