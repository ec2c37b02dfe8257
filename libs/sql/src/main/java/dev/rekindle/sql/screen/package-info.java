/** Reads the SQL of callers who are not administrators, and writes their rules into it. */
@NullMarked
package dev.rekindle.sql.screen;

import org.jspecify.annotations.NullMarked;
