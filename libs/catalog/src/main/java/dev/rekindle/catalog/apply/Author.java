package dev.rekindle.catalog.apply;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.document.Document;
import dev.rekindle.catalog.kinds.Kinds;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** Someone's rights over entities, as one catalog gives them. */
public record Author(boolean administrator, Predicate<Entity<?>> mayRead, Predicate<Entity<?>> mayWrite) {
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
