/** Reads the SQL of flows: how it uses time, what it deletes, and whether another flow's table holds its answer. */
@NullMarked
package dev.rekindle.sql.load;

import org.jspecify.annotations.NullMarked;
