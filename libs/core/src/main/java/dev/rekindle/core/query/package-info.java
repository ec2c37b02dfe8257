/** Queries, their results, and the source that answers them. */
@NullMarked
package dev.rekindle.core.query;

import org.jspecify.annotations.NullMarked;
