package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.Spec;
import java.util.List;

/**
 * Gives or denies access to an entity, or to a folder and all that is under it.
 *
 * @param on {@code Kind/name}
 */
public record Grant(String on, Subjects to, Access access) implements Spec {
    /** Of those that reach a caller, the one that comes last here decides. */
    public enum Access {
        /** Sending events about a source. It stands beside the others, and allows no reading. */
        ANNOUNCE,
        READ_ONLY,
        READ_WRITE,
        DENY
    }

    public EntityId target() {
        int slash = on.indexOf('/');
        return new EntityId(on.substring(0, Math.max(slash, 0)), on.substring(slash + 1));
    }

    @Override
    public List<Reference> references() {
        return targetKinds().contains(target().kind()) ? List.of(new Reference("on", target())) : List.of();
    }

    @Override
    public void check(String name, Catalog catalog) {
        InvalidFieldException.require(
                targetKinds().contains(target().kind()),
                "on",
                "Write Kind/name, where the kind is one of: " + String.join(", ", targetKinds()) + ".");
        InvalidFieldException.require(
                access != Access.ANNOUNCE || on.startsWith("Source/") || on.startsWith("Folder/"),
                "access",
                "Announcing can be granted on a Source, or on a Folder for the sources in it.");
        to.requireSomeone("to");
    }

    private static List<String> targetKinds() {
        return Kinds.ALL.stream()
                .filter(kind -> kind.grantable() || Kinds.isQueried(kind))
                .map(Kind::name)
                .toList();
    }
}
