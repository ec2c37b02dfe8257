/** Reads the statements in a database's log, or in a plain list, as a stream. */
@NullMarked
package dev.rekindle.logs.read;

import org.jspecify.annotations.NullMarked;
