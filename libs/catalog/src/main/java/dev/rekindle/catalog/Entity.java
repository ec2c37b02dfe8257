package dev.rekindle.catalog;

import org.jspecify.annotations.Nullable;

/**
 * One version of a definition.
 *
 * @param version the revision of the catalog that last changed it, so it never repeats for a name
 */
public record Entity<S extends Spec>(
        Kind<S> kind,
        String name,
        long version,
        @Nullable String folder,
        @Nullable String description,
        Properties properties,
        S spec) {
    /** One that is yet to be stored. */
    public static <S extends Spec> Entity<S> of(Kind<S> kind, String name, S spec) {
        return new Entity<>(kind, name, 0, null, null, Properties.NONE, spec);
    }

    public EntityId id() {
        return kind.id(name);
    }
}
