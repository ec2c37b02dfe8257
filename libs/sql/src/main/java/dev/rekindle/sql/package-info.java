/** Reads SQL text as PostgreSQL does. */
@NullMarked
package dev.rekindle.sql;

import org.jspecify.annotations.NullMarked;
