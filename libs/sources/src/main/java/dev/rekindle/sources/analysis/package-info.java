/** Finds what a query depends on, by asking PostgreSQL and reading its catalog. */
@NullMarked
package dev.rekindle.sources.analysis;

import org.jspecify.annotations.NullMarked;
