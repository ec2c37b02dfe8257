/** Reads pushed files into rows of a table, changing no value and guessing at none. */
@NullMarked
package dev.rekindle.datasets.rows;

import org.jspecify.annotations.NullMarked;
