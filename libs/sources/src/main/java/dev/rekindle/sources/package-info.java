/** A PostgreSQL database as a source of answers. */
@NullMarked
package dev.rekindle.sources;

import org.jspecify.annotations.NullMarked;
