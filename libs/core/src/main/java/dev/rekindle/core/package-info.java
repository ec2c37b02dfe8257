/** Small types that every other package uses. */
@NullMarked
package dev.rekindle.core;

import org.jspecify.annotations.NullMarked;
