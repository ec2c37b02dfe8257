/** Recognises aggregate queries on a star of tables, and says what a cuboid must hold to answer them. */
@NullMarked
package dev.rekindle.cuboids.star;

import org.jspecify.annotations.NullMarked;
