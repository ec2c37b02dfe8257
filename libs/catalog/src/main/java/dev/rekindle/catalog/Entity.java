package dev.rekindle.catalog;

import com.google.common.collect.Lists;
import dev.rekindle.catalog.kinds.Kinds;
import java.util.List;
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

    /** Its spec's, and its folder. */
    public List<Spec.Reference> references() {
        return folder == null
                ? spec.references()
                : Lists.asList(
                        new Spec.Reference("folder", Kinds.FOLDER.id(folder)),
                        spec.references().toArray(Spec.Reference[]::new));
    }

    /** The spec must be of this kind. */
    public Entity<S> withSpec(Spec other) {
        return new Entity<>(
                kind,
                name,
                version,
                folder,
                description,
                properties,
                kind.type().cast(other));
    }

    /** Whether they differ in their versions at most. */
    public boolean saysTheSameAs(Entity<?> other) {
        return new Entity<>(kind, name, other.version, folder, description, properties, spec).equals(other);
    }
}
