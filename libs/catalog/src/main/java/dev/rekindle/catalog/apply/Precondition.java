package dev.rekindle.catalog.apply;

import dev.rekindle.catalog.EntityId;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import org.jspecify.annotations.Nullable;

/** Which versions a write may replace. */
public interface Precondition {
    Precondition NONE = version -> true;

    /** {@code version} is null if there is nothing of that name. */
    boolean holds(@Nullable Long version);

    default void require(EntityId id, @Nullable Long version) {
        if (!holds(version)) {
            throw new RekindleException(
                    ErrorCode.VERSION_CONFLICT,
                    id + (version == null ? " does not exist." : " is at version " + version + "."));
        }
    }
}
