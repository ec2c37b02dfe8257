package dev.rekindle.catalog;

/**
 * A kind of entity.
 *
 * @param name as documents spell it
 * @param grantable grants decide who may read and write it; otherwise only administrators may
 */
public record Kind<S extends Spec>(String name, Class<S> type, boolean grantable) {
    public EntityId id(String entityName) {
        return new EntityId(name, entityName);
    }
}
