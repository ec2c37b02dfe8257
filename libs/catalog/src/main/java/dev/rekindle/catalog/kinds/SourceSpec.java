package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Spec;
import org.jspecify.annotations.Nullable;

/** A database. */
public record SourceSpec(@Nullable String url) implements Spec {}
