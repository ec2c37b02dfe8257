package dev.rekindle.catalog.repository;

import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.EntityId;
import java.util.List;

/**
 * What one revision writes.
 *
 * @param reload makes every node read the whole repository again
 */
public record Commit(Change change, List<Draft> drafts, List<EntityId> droppedDrafts, boolean reload) {
    public static Commit of(Change change) {
        return new Commit(change, List.of(), List.of(), false);
    }

    boolean isEmpty() {
        return change.equals(Change.NONE) && drafts.isEmpty() && droppedDrafts.isEmpty() && !reload;
    }
}
