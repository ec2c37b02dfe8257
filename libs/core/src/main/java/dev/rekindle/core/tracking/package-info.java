/** How a source's changes are seen, and the times that govern one that is not streamed. */
@NullMarked
package dev.rekindle.core.tracking;

import org.jspecify.annotations.NullMarked;
