package dev.rekindle.catalog;

import java.util.List;
import java.util.Optional;

/**
 * What an entity of some kind says: a record whose components are the fields of its document. A component is required
 * unless it is nullable, a collection or a boolean.
 */
public interface Spec {
    /** The entities that must exist for this one to be valid. */
    default List<Reference> references() {
        return List.of();
    }

    /** Throws {@link InvalidFieldException} if it cannot stand in this catalog, which already holds it. */
    default void check(String name, Catalog catalog) {}

    /** The entity whose deletion takes this one with it. */
    default Optional<EntityId> owner() {
        return Optional.empty();
    }

    /** As the API returns it: without anything that is secret. */
    default Spec shown() {
        return this;
    }

    /** As it is stored when a document replaces {@code stored}: with the parts that documents do not give. */
    default Spec keeping(Spec stored) {
        return stored.shown().equals(this) ? stored : this;
    }

    /** {@code field} is a path such as {@code tiles[2].query}. */
    record Reference(String field, EntityId target) {}
}
