package dev.rekindle.catalog.apply;

import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Fault;
import java.util.List;

/** What an apply did with one document. In a dry run, {@code version} is the one that stands, or zero. */
public record Applied(EntityId id, Action action, long version, boolean draft, List<Fault> faults) {
    public enum Action {
        CREATED,
        UPDATED,
        UNCHANGED
    }
}
