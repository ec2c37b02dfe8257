package dev.rekindle.catalog;

import dev.rekindle.catalog.kinds.Kinds;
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

    /**
     * {@code field} is a path such as {@code tiles[2].query}.
     *
     * @param otherwise will do if there is no {@code target}
     */
    record Reference(String field, EntityId target, EntityId otherwise) {
        public Reference(String field, EntityId target) {
            this(field, target, target);
        }

        /** To a source or a dataset. */
        public static Reference queried(String field, String name) {
            return new Reference(field, Kinds.SOURCE.id(name), Kinds.DATASET.id(name));
        }

        public EntityId targetIn(Catalog catalog) {
            return catalog.find(target).isEmpty() && catalog.find(otherwise).isPresent() ? otherwise : target;
        }
    }
}
