package dev.rekindle.catalog;

import java.util.List;

/** Writes that are made together or not at all. */
public record Change(List<Entity<?>> puts, List<EntityId> deletes) {
    public static final Change NONE = new Change(List.of(), List.of());

    public static Change put(Entity<?> entity) {
        return new Change(List.of(entity), List.of());
    }

    public static Change delete(EntityId id) {
        return new Change(List.of(), List.of(id));
    }
}
