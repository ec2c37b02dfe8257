package dev.rekindle.access;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Properties;
import dev.rekindle.catalog.kinds.Kinds;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An entity, and then the folders above it from the nearest up. */
record Lineage(List<Entity<?>> levels) {
    static Lineage of(Entity<?> entity, Catalog catalog) {
        List<Entity<?>> levels = new ArrayList<>();
        Set<EntityId> seen = new HashSet<>();
        // An entity that is yet to be checked may close a cycle.
        for (Entity<?> level = entity; level != null && seen.add(level.id()); ) {
            levels.add(level);
            String folder = level.folder();
            level = folder == null ? null : catalog.find(Kinds.FOLDER, folder).orElse(null);
        }
        return new Lineage(levels);
    }

    List<Entity<?>> folders() {
        return levels.subList(1, levels.size());
    }

    boolean isAudited() {
        return levels.stream()
                .anyMatch(level -> Boolean.TRUE.equals(level.properties().auditReads()));
    }

    /** The entity's properties, with what no level gives taken from its source's. */
    Properties over(Properties source) {
        return new Properties(
                nearest(Properties::cache, source),
                nearest(Properties::maxStale, source),
                nearest(Properties::consistency, source),
                nearest(Properties::warm, source),
                isAudited() || Boolean.TRUE.equals(source.auditReads()),
                nearest(Properties::refreshEvery, source),
                nearest(Properties::maxAge, source),
                nearest(Properties::idleAfter, source),
                nearest(Properties::admission, source),
                nearest(Properties::admitAbove, source));
    }

    private <T> @Nullable T nearest(Function<Properties, @Nullable T> property, Properties source) {
        for (Entity<?> level : levels) {
            T value = property.apply(level.properties());
            if (value != null) {
                return value;
            }
        }
        return property.apply(source);
    }
}
