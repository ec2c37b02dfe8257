/** Turns documents into checked changes, on behalf of an author. */
@NullMarked
package dev.rekindle.catalog.apply;

import org.jspecify.annotations.NullMarked;
