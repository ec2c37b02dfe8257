/** Decides which results may be served: see "Staying coherent" in {@code docs/architecture.md}. */
@NullMarked
package dev.rekindle.core.coherence;

import org.jspecify.annotations.NullMarked;
