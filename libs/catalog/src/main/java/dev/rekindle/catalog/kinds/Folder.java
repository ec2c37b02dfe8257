package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;

/** Holds the entities that name it as their folder, and passes its grants and properties down to them. */
public record Folder() implements Spec {
    public static final int MAX_DEPTH = 64;

    @Override
    public void check(String name, Catalog catalog) {
        String above = name;
        for (int depth = 0; above != null; depth++) {
            InvalidFieldException.require(depth < MAX_DEPTH, "folder", "Folders may be " + MAX_DEPTH + " deep.");
            above = catalog.find(Kinds.FOLDER, above).map(Entity::folder).orElse(null);
            InvalidFieldException.require(!name.equals(above), "folder", "A folder cannot be inside itself.");
        }
    }
}
