package dev.rekindle.catalog.apply;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Kind;
import java.util.concurrent.CompletableFuture;

/** Checks an entity against its source before it is applied. Every bean of this type is asked. */
public interface SourceCheck {
    /** Whether it has anything to check in entities of this kind. */
    boolean covers(Kind<?> kind);

    /**
     * Called for each entity that an apply would change, once its author is known to be allowed and the other checks
     * have passed. It must not block. Failing with {@link InvalidFieldException} is a fault in the definition. Any other
     * failure refuses the apply as it is, except that a draft is saved with it as a fault.
     *
     * @param proposed the catalog as it would be afterward
     * @param author who will see the fault, and so must learn nothing from it that their rights would hide
     */
    CompletableFuture<?> check(Entity<?> entity, Catalog proposed, Author author);
}
