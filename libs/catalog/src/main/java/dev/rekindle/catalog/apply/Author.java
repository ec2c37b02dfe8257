package dev.rekindle.catalog.apply;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.document.Document;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Someone's rights over entities, as one catalog gives them.
 *
 * @param mayQuery whether they may run free SQL on a source
 * @param permit how such SQL of theirs would run
 */
public record Author(
        boolean administrator,
        Predicate<Entity<?>> mayRead,
        Predicate<Entity<?>> mayWrite,
        Predicate<String> mayQuery,
        Function<Query, Request> permit) {
    /** Whether they may know of it, and so refer to it. */
    public boolean mayName(Entity<?> entity) {
        return mayRead.test(entity) || (Kinds.isQueried(entity.kind()) && mayQuery.test(entity.name()));
    }

    /**
     * Whether they may see, save and delete a draft. Its fields may be unreadable, so that rests on the entity that it
     * would replace and the folder that it would go in.
     */
    public boolean mayDraft(Document.Head head, Catalog catalog) {
        if (administrator) {
            return true;
        }
        Optional<Entity<?>> inForce = catalog.find(head.id());
        if (!head.kind().grantable() || !inForce.map(mayWrite::test).orElse(true)) {
            return false;
        }
        return inForce.filter(entity -> Objects.equals(entity.folder(), head.folder()))
                        .isPresent()
                || Optional.ofNullable(head.folder())
                        .flatMap(folder -> catalog.find(Kinds.FOLDER, folder))
                        .filter(mayWrite)
                        .isPresent();
    }
}
