/**
 * From a query to the columns and rows that can change its answer. {@link dev.rekindle.sql.footprint.Shape} is the way
 * in.
 */
@NullMarked
package dev.rekindle.sql.footprint;

import org.jspecify.annotations.NullMarked;
