package dev.rekindle.datasets;

import org.jspecify.annotations.Nullable;

/**
 * Where a dataset stands.
 *
 * @param id is new each time that a dataset of this name is made, and names its folder in the store
 * @param version counts publishes, from 0
 */
public record Head(String id, long version, @Nullable String manifest) {}
