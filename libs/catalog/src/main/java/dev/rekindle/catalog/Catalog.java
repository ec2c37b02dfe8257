package dev.rekindle.catalog;

import com.google.common.base.Suppliers;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Every entity in force at one revision. It never changes. Drafts are not in it. */
public final class Catalog {
    public static final Catalog EMPTY = new Catalog(0, Map.of());

    private final long revision;
    private final Map<String, Map<String, Entity<?>>> byKind;
    private final Map<Index<?>, Supplier<?>> indexes = new ConcurrentHashMap<>();

    private Catalog(long revision, Map<String, Map<String, Entity<?>>> byKind) {
        this.revision = revision;
        this.byKind = byKind;
    }

    public long revision() {
        return revision;
    }

    public Optional<Entity<?>> find(EntityId id) {
        return Optional.ofNullable(byKind.getOrDefault(id.kind(), Map.of()).get(id.name()));
    }

    @SuppressWarnings("unchecked") // Each entity is kept under its own kind.
    public <S extends Spec> Optional<Entity<S>> find(Kind<S> kind, String name) {
        return Optional.ofNullable(
                (Entity<S>) byKind.getOrDefault(kind.name(), Map.of()).get(name));
    }

    /** In no particular order. */
    @SuppressWarnings("unchecked") // Each entity is kept under its own kind.
    public <S extends Spec> Collection<Entity<S>> all(Kind<S> kind) {
        Collection<?> entities = byKind.getOrDefault(kind.name(), Map.of()).values();
        return Collections.unmodifiableCollection((Collection<Entity<S>>) entities);
    }

    /** Whether no change to the kind lies between the two. It may say false when they only hold the same. */
    @SuppressWarnings("ReferenceEquality") // A change leaves the other kinds' maps as they are.
    public boolean shares(Kind<?> kind, Catalog other) {
        return byKind.get(kind.name()) == other.byKind.get(kind.name());
    }

    public void forEach(Consumer<Entity<?>> action) {
        byKind.values().forEach(entities -> entities.values().forEach(action));
    }

    @SuppressWarnings("unchecked") // Each value is kept under the index that built it.
    public <T> T get(Index<T> index) {
        Supplier<?> value = indexes.get(index);
        if (value == null) {
            value = indexes.computeIfAbsent(index, unused -> Suppliers.memoize(() -> index.builder.apply(this)));
        }
        return (T) value.get();
    }

    /** The catalog after a change. It shares the indexes that the change leaves alone. */
    public Catalog with(long nextRevision, Change change) {
        Map<String, Map<String, Entity<?>>> changed = new HashMap<>();
        Function<String, Map<String, Entity<?>>> copy = kind -> new HashMap<>(byKind.getOrDefault(kind, Map.of()));
        change.deletes().forEach(id -> changed.computeIfAbsent(id.kind(), copy).remove(id.name()));
        change.puts()
                .forEach(entity ->
                        changed.computeIfAbsent(entity.kind().name(), copy).put(entity.name(), entity));
        Map<String, Map<String, Entity<?>>> all = new HashMap<>(byKind);
        all.putAll(changed);
        Catalog next = new Catalog(nextRevision, all);
        indexes.forEach((index, value) -> {
            if (Collections.disjoint(index.kinds, changed.keySet())) {
                next.indexes.put(index, value);
            }
        });
        return next;
    }

    /** Builds the indexes that were in use on an earlier catalog, so that no request has to wait for them. */
    public void prepareLike(Catalog earlier) {
        earlier.indexes.keySet().forEach(this::get);
    }
}
