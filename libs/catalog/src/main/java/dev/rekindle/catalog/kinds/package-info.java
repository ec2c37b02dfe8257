/** The kinds of entity. */
@NullMarked
package dev.rekindle.catalog.kinds;

import org.jspecify.annotations.NullMarked;
