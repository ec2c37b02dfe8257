package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Spec;
import java.util.Optional;

/**
 * The consistency auditor has caught a wrong result, so queries of that shape are not cached.
 *
 * @param shape a digest of the SQL without its literals
 * @param sql the same for people to read
 */
public record Exclusion(String source, String shape, String sql, String reason) implements Spec {
    @Override
    public Optional<EntityId> owner() {
        return Optional.of(Kinds.SOURCE.id(source));
    }
}
