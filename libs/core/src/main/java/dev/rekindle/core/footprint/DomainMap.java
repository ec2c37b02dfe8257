package dev.rekindle.core.footprint;

import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.RangeTree;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A map whose keys are domains of one type, and which can find those that hold a value. There are many small ones, and
 * a search is as slow as the objects that it touches are many, so each part is made on first use. Not thread-safe.
 */
class DomainMap<T> {
    private final ValueType type;
    private Map<Value, T> points = Collections.emptyMap();
    private Map<Domain, Numbered<T>> others = Collections.emptyMap();
    private Set<T> holdingNull = Collections.emptySet();
    private @Nullable RangeTree<T> ranges;
    private long nextId;

    private record Numbered<T>(long id, T item) {}

    DomainMap(ValueType type) {
        this.type = type;
    }

    ValueType type() {
        return type;
    }

    boolean isEmpty() {
        return points.isEmpty() && others.isEmpty();
    }

    @Nullable
    T get(Domain domain) {
        Value point = domain.point();
        if (point != null) {
            return points.get(point);
        }
        Numbered<T> other = others.get(domain);
        return other == null ? null : other.item();
    }

    /** For a domain that is not yet there. */
    void put(Domain domain, T item) {
        Value point = domain.point();
        if (point != null) {
            points = points.isEmpty() ? new HashMap<>(2) : points;
            points.put(point, item);
            return;
        }
        long id = nextId++;
        others = others.isEmpty() ? new HashMap<>(2) : others;
        others.put(domain, new Numbered<>(id, item));
        for (Range range : domain.ranges()) {
            ranges = RangeTree.with(ranges, range, id, item);
        }
        if (domain.nullable()) {
            holdingNull = holdingNull.isEmpty() ? new HashSet<>(2) : holdingNull;
            holdingNull.add(item);
        }
    }

    void remove(Domain domain) {
        Value point = domain.point();
        if (point != null) {
            points.remove(point);
            return;
        }
        Numbered<T> other = others.remove(domain);
        if (other != null) {
            for (Range range : domain.ranges()) {
                ranges = RangeTree.without(ranges, range, other.id());
            }
            holdingNull.remove(other.item());
        }
    }

    void forEach(Consumer<T> action) {
        points.values().forEach(action);
        others.values().forEach(other -> action.accept(other.item()));
    }

    /** Agrees with {@link Domain#mayContain}. */
    void forEachThatMayContain(@Nullable String text, Consumer<T> action) {
        if (text == null) {
            holdingNull.forEach(action);
            return;
        }
        Value value = type.parse(text);
        if (value == null) {
            forEach(action);
            return;
        }
        T exact = points.get(value);
        if (exact != null) {
            action.accept(exact);
        }
        RangeTree.forEachHolding(ranges, value, action);
    }

    /** Agrees with {@link Domain#mayOverlap}. It tries every key. */
    void forEachThatMayOverlap(Domain values, Consumer<T> action) {
        points.forEach((point, item) -> {
            if (values.type() != type || values.contains(point)) {
                action.accept(item);
            }
        });
        others.forEach((domain, other) -> {
            if (domain.mayOverlap(values)) {
                action.accept(other.item());
            }
        });
    }
}
