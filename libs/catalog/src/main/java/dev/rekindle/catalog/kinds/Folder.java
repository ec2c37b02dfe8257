package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Spec;

/** Holds the entities that name it as their folder, and passes its grants and properties down to them. */
public record Folder() implements Spec {}
