package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Spec;
import dev.rekindle.core.query.Mode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives some callers another mode than their source's, unless that is off.
 *
 * @param source null for every source
 */
public record Rollout(Subjects to, @Nullable String source, Mode mode) implements Spec {
    @Override
    public List<Reference> references() {
        return source == null ? List.of() : List.of(Reference.queried("source", source));
    }

    @Override
    public void check(String name, Catalog catalog) {
        to.requireSomeone("to");
    }
}
