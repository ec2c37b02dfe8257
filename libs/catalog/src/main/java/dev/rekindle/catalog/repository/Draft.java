package dev.rekindle.catalog.repository;

import dev.rekindle.catalog.EntityId;

/**
 * A document that is kept but is not in force.
 *
 * @param document JSON: the fields as they were written, and the faults that were found when it was saved
 */
public record Draft(EntityId id, long version, String document) {}
