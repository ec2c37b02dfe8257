package dev.rekindle.catalog.document;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value as it was written. Scalars stay text until a field's type says what they are, so {@code no} and {@code 1.10}
 * keep their spelling. A field's value has the line of the field's name.
 */
sealed interface Node {
    int line();

    /** As maps, lists, strings and nulls. */
    @Nullable
    Object plain();

    /** {@code text} is null for a null, and {@code bare} says that it had no quotes. */
    record Text(int line, @Nullable String text, boolean bare) implements Node {
        Text(int line, @Nullable String text) {
            this(line, text, false);
        }

        @Override
        public @Nullable Object plain() {
            return text;
        }
    }

    record Items(int line, List<Node> items) implements Node {
        @Override
        public Object plain() {
            return items.stream().map(Node::plain).toList();
        }
    }

    record Fields(int line, Map<String, Node> fields) implements Node {
        @Override
        public Map<String, @Nullable Object> plain() {
            Map<String, @Nullable Object> plain = new LinkedHashMap<>();
            fields.forEach((name, value) -> plain.put(name, value.plain()));
            return plain;
        }
    }

    static boolean isAbsent(@Nullable Node node) {
        return node == null || (node instanceof Text scalar && scalar.text() == null);
    }
}
