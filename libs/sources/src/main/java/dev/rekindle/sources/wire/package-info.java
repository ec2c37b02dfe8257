/** A small client for the PostgreSQL protocol. {@code docs/architecture.md} says why it is not JDBC. */
@NullMarked
package dev.rekindle.sources.wire;

import org.jspecify.annotations.NullMarked;
