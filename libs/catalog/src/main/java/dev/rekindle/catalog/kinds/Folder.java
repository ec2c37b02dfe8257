package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import java.util.HashSet;
import java.util.Set;

/** Holds the entities that name it as their folder, and passes its grants and properties down to them. */
public record Folder() implements Spec {
    private static final int MAX_DEPTH = 64;

    @Override
    public void check(String name, Catalog catalog) {
        Set<String> chain = new HashSet<>();
        String folder = name;
        while (folder != null && chain.add(folder)) {
            InvalidFieldException.require(
                    chain.size() <= MAX_DEPTH, "folder", "Folders may be " + MAX_DEPTH + " deep.");
            folder = catalog.find(Kinds.FOLDER, folder).map(Entity::folder).orElse(null);
        }
        InvalidFieldException.require(!name.equals(folder), "folder", "A folder cannot be inside itself.");
    }
}
