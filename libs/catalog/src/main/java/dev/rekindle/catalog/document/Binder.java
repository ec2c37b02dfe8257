package dev.rekindle.catalog.document;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.document.RecordType.Slot;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes records of nodes. Unlike a general mapper it carries on after a fault, so that all are reported at once, and it
 * never puts a value in a message. A value with a fault comes back as null.
 */
final class Binder {
    private final BiConsumer<String, String> report;
    private int faults;

    /** {@code report} takes a field's path and a message. */
    Binder(BiConsumer<String, String> report) {
        this.report = report;
    }

    boolean failed() {
        return faults > 0;
    }

    <T> @Nullable T optional(Map<String, Node> fields, String name, Class<T> type) {
        return type.cast(value(fields.get(name), Slot.of(type, true), name));
    }

    /** {@code others} are the fields that may stand beside the record's own. */
    <T> @Nullable T record(Map<String, Node> fields, Class<T> type, String path, Set<String> others) {
        RecordType record = RecordType.of(type);
        int earlier = faults;
        for (String name : fields.keySet()) {
            if (!record.components().containsKey(name) && !others.contains(name)) {
                fault(
                        child(path, SyntaxException.quotable(name)),
                        "There is no such field. The fields are: %s."
                                .formatted(String.join(
                                        ", ", Sets.union(record.components().keySet(), others))));
            }
        }
        List<@Nullable Object> values = new ArrayList<>();
        record.components()
                .forEach((name, component) -> values.add(value(fields.get(name), component.slot(), child(path, name))));
        if (faults > earlier) {
            return null;
        }
        try {
            return type.cast(record.constructor().newInstance(values.toArray()));
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof InvalidFieldException invalid) {
                fault(child(path, invalid.field()), String.valueOf(invalid.getMessage()));
                return null;
            }
            throw new IllegalStateException("Cannot make a " + type.getName(), e);
        }
    }

    private @Nullable Object value(@Nullable Node node, Slot slot, String path) {
        if (node == null || Node.isAbsent(node)) {
            return slot.nullable() ? null : absent(slot.type(), path);
        }
        if (slot.scalar() != null) {
            return scalar(node, slot.scalar(), path);
        }
        if (slot.type() == List.class || slot.type() == Set.class) {
            if (node instanceof Node.Text lone
                    && lone.bare()
                    && requireNonNull(lone.text()).contains(",")) {
                fault(path, "Write several values as [a, b], or put quotes around one that holds a comma.");
                return null;
            }
            List<Node> items = node instanceof Node.Items several ? several.items() : List.of(node);
            List<@Nullable Object> values = new ArrayList<>(items.size());
            items.forEach(item -> values.add(value(item, slot.arguments().get(0), path + "[" + values.size() + "]")));
            return slot.type() == List.class
                    ? values.stream().toList()
                    : Collections.unmodifiableSet(new LinkedHashSet<>(values));
        }
        if (!(node instanceof Node.Fields object)) {
            fault(path, "It must have fields, as in {name: value}.");
            return null;
        }
        return slot.type() == Map.class
                ? map(object, slot, path)
                : record(object.fields(), slot.type(), path, Set.of());
    }

    private Object map(Node.Fields object, Slot slot, String path) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        object.fields().forEach((name, value) -> {
            String at = child(path, Ascii.truncate(name, 64, "..."));
            map.put(
                    value(new Node.Text(value.line(), name), slot.arguments().get(0), at),
                    value(value, slot.arguments().get(1), at));
        });
        return map.containsValue(null) || map.containsKey(null)
                ? Collections.unmodifiableMap(map)
                : ImmutableMap.copyOf(map);
    }

    private @Nullable Object scalar(Node node, Scalars.Scalar scalar, String path) {
        if (!(node instanceof Node.Text text)) {
            fault(path, "It must be one value. Quote text that starts with { or [.");
            return null;
        }
        try {
            return scalar.parser().apply(requireNonNull(text.text()));
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            fault(path, "It must be " + scalar.expected() + ".");
            return null;
        }
    }

    private @Nullable Object absent(Class<?> type, String path) {
        Object empty = type == List.class
                ? List.of()
                : type == Set.class
                        ? Set.of()
                        : type == Map.class ? Map.of() : type == boolean.class ? Boolean.FALSE : null;
        if (empty == null) {
            fault(path, "A value is required.");
        }
        return empty;
    }

    private void fault(String path, String message) {
        faults++;
        report.accept(path, message);
    }

    private static String child(String path, String name) {
        return path.isEmpty() ? name : name.isEmpty() ? path : path + "." + name;
    }
}
